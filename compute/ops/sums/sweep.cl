// On a CPU, running sums along any axis. A work-item sweeps whole rows of one band, and keeps the sums of its
// columns in the band's top. Without WRITES_SUMS it only leaves the band's totals there.

#include "ops/sums/course.cl"

INLINE void sweep_row(const __global Sample* restrict from, __global Total* restrict to,
                      __global Sum* restrict columns, int width, bool exclusive) {
    Sum running = NO_SUM;
    for (int x = 0; x < width; ++x) {
        Sum sum = sum_of(from[x]);
        if (SUMS_DOWN) {
            const Sum before = columns[x];
            columns[x] = sum_plus(before, sum);
            sum = exclusive ? before : columns[x];
        }
        if (SUMS_ACROSS) {
            const Sum before = running;
            running = sum_plus(before, sum);
            sum = exclusive ? before : running;
        }
        if (WRITES_SUMS) to[x] = total_of(sum);
    }
}

KERNEL sweep(RUNNING_SUM) {
    const Band band = OWN_BAND;
    if (SUMS_DOWN && (!WRITES_SUMS || band.index == 0)) {
        for (int x = 0; x < in.width; ++x) band.top[x] = NO_SUM;
    }
    for (int y = 0; y < band.rows; ++y) {
        const __global Sample* from = band.from + y * course.in_step;
        __global Total* to = band.to + y * course.out_step;
        // A loop for each keeps the choice out of it.
        if (course.exclusive) {
            sweep_row(from, to, band.top, in.width, true);
        } else {
            sweep_row(from, to, band.top, in.width, false);
        }
    }
}
