// On a CPU, running sums along any axis. A work-item sweeps whole rows of one band, and keeps the sums of its
// columns in the band's top. Without WRITES_SUMS it only leaves the band's totals there.

#include "ops/sums/course.cl"

#if SAMPLE_BYTES <= 4 && !SAMPLE_IS_FLOAT || SAMPLE_IS_FLOAT && HAS_DOUBLES

DECLARE_VECTOR(Sums, Sum, LANES);

// Each lane takes the one `distance` before it, or zero.
#define SHIFTED(sums, distance)                                                                           \
    __builtin_shufflevector((Sums)NO_SUM, sums, 8 - distance, 9 - distance, 10 - distance, 11 - distance, \
                            12 - distance, 13 - distance, 14 - distance, 15 - distance)

// Sums that are plain numbers are scanned eight at a time, in three steps.
INLINE Totals sweep_lanes(Samples samples, __global Sum* columns, Sum* left) {
    Sums sums = CONVERT_VECTOR(Sums, samples);
    if (SUMS_DOWN) {
        const Sums before = LOAD_LANES(Sums, columns);
        STORE_LANES(Sums, columns, before + sums);
        sums = EXCLUSIVE ? before : before + sums;
    }
    if (SUMS_ACROSS) {
        sums += SHIFTED(sums, 1);
        sums += SHIFTED(sums, 2);
        sums += SHIFTED(sums, 4);
        const Sum total = sums[LANES - 1];
        sums = (EXCLUSIVE ? SHIFTED(sums, 1) : sums) + *left;
        *left += total;
    }
    return CONVERT_VECTOR(Totals, sums);
}

#else

INLINE Totals sweep_lanes(Samples samples, __global Sum* columns, Sum* left) {
    Totals totals;
    EACH_LANE(i) {
        Sum sum = sum_of(samples[i]);
        if (SUMS_DOWN) {
            Sum column = columns[i];
            sum = advance(&column, sum);
            columns[i] = column;
        }
        totals[i] = total_of(SUMS_ACROSS ? advance(left, sum) : sum);
    }
    return totals;
}

#endif

KERNEL sweep(RUNNING_SUM) {
    const Band band = OWN_BAND;
    if (SUMS_DOWN && (!WRITES_SUMS || !band.has_top)) {
        for (int x = 0; x < course.tops_pitch; ++x) band.top[x] = NO_SUM;
    }
    // No band lies below the last, to need its totals.
    if (!WRITES_SUMS && band.index == course.bands - 1) return;

    for (int y = 0; y < band.rows; ++y) {
        const __global Sample* from = band.from + y * course.in_step;
        __global Total* to = band.to + y * course.out_step;
        Sum left = NO_SUM;
        for (int x = 0; x < in.width; x += LANES) {
            const Totals totals = sweep_lanes(LOAD_LANES(Samples, from + x), band.top + x, &left);
            // Past the cache, which would first read what is overwritten.
            if (WRITES_SUMS) __builtin_nontemporal_store(totals, (__global Totals*)(to + x));
        }
    }
}
