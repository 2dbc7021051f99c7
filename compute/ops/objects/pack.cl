// Packs an image into bits: which pixels are chosen, and at which of them a run starts.

#include "kernels/image.cl"
#include "ops/objects/grid.cl"

// The twin of Chosen.
enum { EQUAL_VALUES, FOREGROUND, BACKGROUND };

DECLARE_VECTOR(WordSamples, Sample, 32);

DECLARE_VECTOR(WordFlags, u8, 32);
DECLARE_VECTOR(FlagGroups, u64, 4);

#define EACH_PIXEL(i) \
    UNROLL            \
    for (int i = 0; i < 32; ++i)

// Flags are 0 or 1. The product moves eight of them into its top byte.
INLINE u32 bits_of(WordFlags flags) {
    const FlagGroups groups = REINTERPRET(FlagGroups, flags);
    u32 bits = 0;
    UNROLL
    for (int i = 0; i < 4; ++i) bits |= (u32)(groups[i] * 0x0102040810204080 >> 56) << 8 * i;
    return bits;
}

INLINE bool is_foreground(Sample sample) {
    return sample != 0 && !is_missing(sample);
}

KERNEL pack_bits(const Grid grid, INPUT(Sample, image), const __global Span* spans, const int chosen,
                 __global u32* restrict inside, __global u32* restrict starts) {
    const Place place = own_place(grid, 32, 1);
    if (place.plane >= grid.planes) return;
    const __global Sample* at = AT(image, place.plane, place.x, place.y);
    const WordSamples samples = *(const __global WordSamples*)at;
    Span valid = {0, grid.width};
    if (spans) valid = spans[place.y];

    WordFlags flags;
    EACH_PIXEL(i) flags[i] = is_foreground(samples[i]);
    u32 bits = bits_of(flags) & bits_between(valid.begin, valid.end, place.x);
    u32 previous = place.x > valid.begin && place.x <= valid.end && is_foreground(at[-1]);
    if (chosen == BACKGROUND) {
        bits = ~bits & bits_between(0, grid.width, place.x);
        previous = place.x > 0 && !previous;
    }
    inside[get_global_id(0)] = bits;
    if (!starts) return;

    u32 continued = bits & (bits << 1 | previous);
    if (chosen == EQUAL_VALUES && continued) {
        WordSamples before;
        EACH_PIXEL(i) before[i] = i > 0 ? samples[i - 1] : at[-1];
        EACH_PIXEL(i) flags[i] = before[i] == samples[i];
        continued &= bits_of(flags);
    }
    starts[get_global_id(0)] = bits & ~continued;
}
