// Which bin a sample falls in. The twin of BinRule.

#include "kernels/packed_lanes.cl"

enum { BY_KEY, BY_PRODUCT, BY_ESTIMATE, BY_SEARCH };

#define NO_BIN 0xffffffffu

#if SAMPLE_BYTES == 8
typedef u64 Key;
#else
typedef u32 Key;
#endif

// Holds any sample, and what comes after the greatest.
#if SAMPLE_IS_FLOAT
typedef Sample Edge;
#else
typedef i64 Edge;
#endif

typedef struct {
    u64 first_key;
    int bins, key_shift;
    // The samples that are counted are the first key and `span` more, and the greatest is in `last_bin`.
    u32 span, last_bin, factor, addend;
    // How far from an edge, in bins, an estimate may lie on the wrong side of it.
    f32 doubt;
    // The bin that takes the greatest i64, which no edge lies after.
    u32 bin_of_greatest;
} BinLayout;

// starts[i] is the least sample that does not lie before bin i. Two more bins hold what lies beyond.
#define BIN_RULE \
    const BinLayout layout, const __global Edge *restrict starts, const Real origin, const Real scale
#define BINS_FROM_RULE(first, count) {layout, starts + (first), origin, scale, first, count}

// A run of `count` bins from `first` on.
typedef struct {
    BinLayout layout;
    const __global Edge* starts;
    Real origin, scale;
    u32 first, count;
} Bins;

// Keys of wide types are in the order of their samples. Narrow types are their own keys.
INLINE Key key_of(Unpacked sample) {
    const Key sign = (Key)1 << (8 * sizeof(Key) - 1);
#if SAMPLE_IS_FLOAT
    const Key bits = REINTERPRET(Key, sample);
    return bits & sign ? ~bits : bits | sign;
#else
    return SAMPLE_IS_SIGNED && SAMPLE_BYTES > 2 ? (Key)sample ^ sign : (Key)sample;
#endif
}

INLINE u32 bin_by_key(const Bins* bins, Unpacked sample) {
    const Key distance = key_of(sample) - (Key)bins->layout.first_key;
    if (SAMPLE_BYTES <= 2) return distance;
    return is_missing(sample) ? NO_BIN : (u32)min(distance >> bins->layout.key_shift, (Key)NO_BIN);
}

// For narrow types, with a fixed-point line that the host has checked against every edge.
INLINE u32 bin_by_product(const Bins* bins, Unpacked sample) {
    const u32 distance = key_of(sample) - (Key)bins->layout.first_key;
    const u32 bin = ((u64)distance * bins->layout.factor + bins->layout.addend) >> 32;
    return distance <= bins->layout.span ? min(bin, bins->layout.last_bin) : NO_BIN;
}

// Arithmetic finds the nearest edge, and only a sample very close to it is compared with the exact table.
// The others all read its first entry, so that no data costs a branch.
INLINE u32 bin_by_estimate(const Bins* bins, Unpacked sample) {
    const f32 position = (f32)(((Real)sample - bins->origin) * bins->scale);
    const f32 rounded = position + FLOAT_ROUNDER, past_edge = position - (rounded - FLOAT_ROUNDER);
    const u32 edge =
        min(REINTERPRET(u32, rounded) - REINTERPRET(u32, FLOAT_ROUNDER) - bins->first, bins->count + 1);
    const bool is_doubtful = fabs(past_edge) <= bins->layout.doubt;
    const Edge start = bins->starts[is_doubtful ? edge : 0];
    return edge - (is_doubtful & (sample < start) | (past_edge < -bins->layout.doubt));
}

INLINE u32 bin_by_search(const Bins* bins, Unpacked sample) {
    if (!(sample >= bins->starts[0])) return NO_BIN;
    if (SAMPLE_BYTES == 8 && !SAMPLE_IS_FLOAT && sample == SAMPLE_MAX)
        return bins->layout.bin_of_greatest - bins->first;
    u32 bin = 0;
    NO_UNROLL
    for (u32 left = bins->count + 1; left > 1; left -= left / 2) {
        if (sample >= bins->starts[bin + left / 2]) bin += left / 2;
    }
    return bin;
}

// Counts from the run's first bin. Not less than its count for a sample outside it.
INLINE u32 bin_of(const Bins* bins, Unpacked sample) {
    if (BIN_METHOD == BY_KEY) return bin_by_key(bins, sample) - bins->first;
    if (BIN_METHOD == BY_PRODUCT) return bin_by_product(bins, sample) - bins->first;
    return BIN_METHOD == BY_ESTIMATE ? bin_by_estimate(bins, sample) : bin_by_search(bins, sample);
}
