// What the running-sum kernels share.
//
// Rows follow each other along y, z or t in a course, which is cut into bands that are summed independently.
// `tops` gives each band the sums of the columns above it. The images passed are the first row of each
// course, and the grid's height counts the bands of each of their rows.

#include "kernels/lanes.cl"
#include "ops/sums/sum.cl"

DECLARE_VECTOR(Totals, Total, LANES);

// The twin of Course. Steps are from one row to the next, in samples.
typedef struct {
    i64 in_step, out_step;
    int length, band_length, bands, tops_pitch, is_carried;
} Course;

#define RUNNING_SUM INPUT(Sample, in), OUTPUT(Total, out), const Course course, __global Sum *restrict tops

typedef struct {
    const __global Sample* from;
    __global Total* to;
    __global Sum* top;
    int index, rows;
    bool has_top;
} Band;

INLINE Band band_of_group(RUNNING_SUM) {
    const int y = get_group_id(1) / course.bands, index = get_group_id(1) % course.bands;
    const int plane = get_group_id(2), first = index * course.band_length;
    const Band band = {AT(in, plane, 0, y) + first * course.in_step,
                       AT(out, plane, 0, y) + first * course.out_step,
                       tops + ((i64)plane * get_num_groups(1) + get_group_id(1)) * course.tops_pitch,
                       index,
                       min(course.band_length, course.length - first),
                       index > 0 || course.is_carried};
    return band;
}
#define OWN_BAND band_of_group(in_samples, in, out_samples, out, course, tops)

// Adds to a running sum, and gives what a pixel shows of it.
INLINE Sum advance(Sum* running, Sum term) {
    const Sum before = *running;
    *running = sum_plus(before, term);
    return EXCLUSIVE ? before : *running;
}

// Loads come in batches so that several are in flight. Rows past the band repeat its last.
INLINE void load_batch(Samples* batch, const Band band, i64 step, int x, int first_row) {
    UNROLL
    for (int row = 0; row < ROWS; ++row)
        batch[row] = LOAD_LANES(Samples, band.from + x + min(first_row + row, band.rows - 1) * step);
}
