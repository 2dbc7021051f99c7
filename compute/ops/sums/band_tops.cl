// Turns each band's column totals into those of all the bands above it, and of what is carried.

#include "ops/sums/course.cl"

KERNEL band_tops(const Course course, __global Sum* tops, INPUT(Sum, carry)) {
    const int x = get_global_id(0);
    if (x >= course.tops_pitch) return;
    tops +=
        ((i64)get_group_id(2) * get_num_groups(1) + get_group_id(1)) * course.bands * course.tops_pitch + x;

    Sum above =
        course.is_carried && x < carry.width ? *AT(carry, get_group_id(2), x, get_group_id(1)) : NO_SUM;
    for (int first = 0; first < course.bands; first += ROWS) {
        Sum totals[ROWS];
        UNROLL
        for (int i = 0; i < ROWS; ++i)
            totals[i] = tops[(i64)min(first + i, course.bands - 1) * course.tops_pitch];
        UNROLL
        for (int i = 0; i < ROWS; ++i) {
            if (first + i < course.bands) tops[(i64)(first + i) * course.tops_pitch] = above;
            above = sum_plus(above, totals[i]);
        }
    }
}
