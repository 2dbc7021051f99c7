// On a GPU, running sums along y, z or t. A work-item walks down its columns of one band.

#include "ops/sums/course.cl"

KERNEL sum_down(RUNNING_SUM) {
    const Band band = OWN_BAND;
    const int x = get_global_id(0) * LANES;
    if (x >= in.width) return;

    Sum sums[LANES];
    EACH_LANE(i) sums[i] = band.has_top ? band.top[x + i] : NO_SUM;
    for (int y = 0; y < band.rows; y += ROWS) {
        Samples batch[ROWS];
        load_batch(batch, band, course.in_step, x, y);
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            Totals totals;
            EACH_LANE(i) totals[i] = total_of(advance(sums + i, sum_of(batch[row][i])));
            if (y + row < band.rows) STORE_LANES(Totals, band.to + x + (y + row) * course.out_step, totals);
        }
    }
}
