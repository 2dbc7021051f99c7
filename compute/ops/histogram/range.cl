// The least and greatest finite sample that each group sees.

#include "kernels/scan.cl"
#include "ops/histogram/walk.cl"

#define LESSER(a, b) ((b) < (a) ? (b) : (a))
#define GREATER(a, b) ((b) > (a) ? (b) : (a))

// Aligned for the scan, which moves whole words.
typedef struct __attribute__((aligned(4))) {
    Sample least, greatest;
} Extremes;

INLINE Extremes widest(Extremes a, Extremes b) {
    const Extremes both = {LESSER(a.least, b.least), GREATER(a.greatest, b.greatest)};
    return both;
}
DEFINE_SCAN(extremes, Extremes, widest)

// A CPU keeps extremes for each lane, so that it need not combine them for every vector.
#define KEPT_LANES (GPU_SHAPED ? 1 : LANES)

struct Tally {
    Samples least, greatest;
};

INLINE void take(Tally* tally, Packed samples, const __global Sample* at, u32 chosen) {
    // An infinity becomes NaN, which fails every comparison.
    if (SAMPLE_IS_FLOAT) samples += samples * (Packed)0;
    Samples least = tally->least, greatest = tally->greatest;
    EACH_LANE(i) {
        const Sample low = chosen >> i & 1 ? packed_lane(samples, i) : SAMPLE_MAX;
        least[i % KEPT_LANES] = LESSER(least[i % KEPT_LANES], low);
    }
    EACH_LANE(i) {
        const Sample high = chosen >> i & 1 ? packed_lane(samples, i) : SAMPLE_MIN;
        greatest[i % KEPT_LANES] = GREATER(greatest[i % KEPT_LANES], high);
    }
    tally->least = least;
    tally->greatest = greatest;
}

KERNEL find_range(SELECTION, __global Sample* partials) {
    LOCAL_ARRAY Extremes slots[SCAN_SLOTS];
    const Extremes none = {SAMPLE_MAX, SAMPLE_MIN};
    Tally tally = {(Samples)SAMPLE_MAX, (Samples)SAMPLE_MIN};
    walk(&tally, PASS_SELECTION);

    Extremes own = none;
    UNROLL
    for (int i = 0; i < KEPT_LANES; ++i) {
        const Extremes lane = {tally.least[i], tally.greatest[i]};
        own = widest(own, lane);
    }
    const Extremes all = extremes_of_group(own, none, slots);
    if (get_local_id(0) == 0) {
        partials[2 * partial_index()] = all.least;
        partials[2 * partial_index() + 1] = all.greatest;
    }
}
