// Which bin a sample falls in. The twin of BinRule.

#include "kernels/sample.cl"

enum { BY_KEY, BY_ESTIMATE, BY_SEARCH };

#define NO_BIN 0xffffffffu

#if SAMPLE_BYTES == 8
typedef u64 Key;
#else
typedef u32 Key;
#endif

typedef struct {
    u64 first_key;
    int bins, key_shift;
    // The bin of the greatest sample that is counted.
    int last_bin;
    // How far from an edge, in bins, an estimate may lie on the wrong side of it.
    f32 doubt;
} BinLayout;

// starts[i] is the least sample of bin i.
#define BIN_RULE                                                                         \
    const BinLayout layout, const __global Sample *restrict starts, const Sample lowest, \
        const Sample highest, const Real origin, const Real scale
#define BINS_FROM_RULE {layout, starts, lowest, highest, origin, scale}

typedef struct {
    BinLayout layout;
    const __global Sample* starts;
    Sample lowest, highest;
    Real origin, scale;
} Bins;

// Keys of wide types are in the order of their samples. Narrow types are their own keys.
INLINE Key key_of(Sample sample) {
    const Key sign = (Key)1 << (8 * sizeof(Key) - 1);
#if SAMPLE_IS_FLOAT
    const Key bits = REINTERPRET(Key, sample);
    return bits & sign ? ~bits : bits | sign;
#else
    return SAMPLE_IS_SIGNED && SAMPLE_BYTES > 2 ? (Key)sample ^ sign : (Key)sample;
#endif
}

INLINE u32 bin_by_key(const Bins* bins, Sample sample) {
    const Key distance = key_of(sample) - (Key)bins->layout.first_key;
    if (SAMPLE_BYTES <= 2) return distance;
    return is_missing(sample) ? NO_BIN : (u32)min(distance >> bins->layout.key_shift, (Key)NO_BIN);
}

// Arithmetic finds the nearest edge. Only a sample very close to it is compared with the exact table.
INLINE u32 bin_by_estimate(const Bins* bins, Sample sample) {
    const bool is_counted = sample >= bins->lowest && sample <= bins->highest;
    const f32 position = (f32)(((Real)sample - bins->origin) * bins->scale);
    // Adding 1.5 × 2^23 rounds to nearest and leaves the integer in the low bits.
    const f32 rounded = position + 12582912.0f, past_edge = position - (rounded - 12582912.0f);
    const u32 edge = REINTERPRET(u32, rounded) - 0x4b400000u;
    u32 is_before = REINTERPRET(u32, past_edge) >> 31;
    if (is_counted && fabs(past_edge) <= bins->layout.doubt) is_before = sample < bins->starts[edge];
    return is_counted ? min(edge - is_before, (u32)bins->layout.last_bin) : NO_BIN;
}

INLINE u32 bin_by_search(const Bins* bins, Sample sample) {
    if (!(sample >= bins->lowest && sample <= bins->highest)) return NO_BIN;
    u32 bin = 0;
    NO_UNROLL
    for (u32 left = bins->layout.last_bin + 1; left > 1; left -= left / 2) {
        if (sample >= bins->starts[bin + left / 2]) bin += left / 2;
    }
    return bin;
}

// Not less than the number of bins for a sample that is not counted.
INLINE u32 bin_of(const Bins* bins, Sample sample) {
    if (BIN_METHOD == BY_KEY) return bin_by_key(bins, sample);
    return BIN_METHOD == BY_ESTIMATE ? bin_by_estimate(bins, sample) : bin_by_search(bins, sample);
}
