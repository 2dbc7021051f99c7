// On a GPU, the sum of each band's columns.

#include "ops/sums/course.cl"

KERNEL band_totals(RUNNING_SUM) {
    const Band band = OWN_BAND;
    const int x = get_global_id(0) * LANES;
    if (x >= in.width) return;

    Partial sums[LANES];
    EACH_LANE(i) sums[i] = NO_PARTIAL;
    for (int y = 0; y < band.rows; y += ROWS) {
        Samples batch[ROWS];
        load_batch(batch, band, course.in_step, x, y);
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            if (y + row < band.rows) EACH_LANE(i) sums[i] = partial_plus(sums[i], partial_of(batch[row][i]));
        }
    }
    EACH_LANE(i) band.top[x + i] = sum_of_partial(sums[i]);
}
