// The samples under each object. They are summed in fixed point, which no order of additions can change.

#include "kernels/image.cl"
#include "ops/measure/objects.cl"

// The twin of Scaling: a sample counts as sample × 2^exponent − base, less `shift` bits when it is squared.
typedef struct {
    i64 base;
    int exponent, shift;
} Scaling;

// The twin of Totals. The sums are kept apart for the low and high 32 bits of their terms.
typedef struct {
    u64 count, low_complement, high, sums[2], squares[2];
} Totals;

// Keys sort as the samples do.
INLINE u64 key_of(Sample sample) {
#if !SAMPLE_IS_FLOAT
    const i64 rank = sample;
#else
#if SAMPLE_BYTES == 4
    const i64 magnitude = REINTERPRET(i32, fabs(sample));
#else
    const i64 magnitude = REINTERPRET(i64, fabs(sample));
#endif
    const i64 rank = sample < 0 ? -magnitude : magnitude;
#endif
    return (u64)rank ^ (u64)1 << 63;
}

// Two factors, as one might be out of a float's range.
typedef struct {
    Scaling scaling;
    Sample first_factor, second_factor;
} Scaler;

INLINE Scaler scaler_for(const __global Scaling* scalings, u32 object) {
    Scaler scaler = {{0, 0, 0}, 1, 1};
    if (SAMPLE_BYTES > 2 && scalings) scaler.scaling = scalings[object];
#if SAMPLE_IS_FLOAT
    const int exponent = scaler.scaling.exponent;
    scaler.first_factor = ldexp((Sample)1, exponent / 2);
    scaler.second_factor = ldexp((Sample)1, exponent - exponent / 2);
#endif
    return scaler;
}

// Samples of up to 16 bits need no scaling, and count from their type's lowest value.
INLINE void add_sample(Totals* totals, Sample sample, const Scaler scaler) {
#if SAMPLE_BYTES <= 2
    const u64 term = (u16)(sample - SAMPLE_MIN), reduced = term;
#else
    const Sample scaled = SAMPLE_IS_FLOAT ? sample * scaler.first_factor * scaler.second_factor : sample;
    const u64 term = (u64)(i64)scaled - scaler.scaling.base, reduced = (u32)(term >> scaler.scaling.shift);
#endif
    totals->count += 1;
    totals->sums[0] += (u32)term;
    totals->sums[1] += term >> 32;
    totals->squares[0] += (u32)(reduced * reduced);
    totals->squares[1] += reduced * reduced >> 32;
    totals->low_complement = max(totals->low_complement, ~key_of(sample));
    totals->high = max(totals->high, key_of(sample));
}

INLINE void add_totals(__global Totals* all, u32 object, const Totals part) {
    if (part.count == 0) return;
    __global Totals* totals = all + object;
    add_to(&totals->count, part.count);
    raise_wide_to(&totals->low_complement, part.low_complement);
    raise_wide_to(&totals->high, part.high);
    UNROLL
    for (int i = 0; i < 2; ++i) {
        add_to(&totals->sums[i], part.sums[i]);
        add_to(&totals->squares[i], part.squares[i]);
    }
}

// Each plane of the image lies under `label_channels` planes of objects.
KERNEL sum_samples(OBJECTS, const int rows, INPUT(Sample, image), const int label_channels,
                   const __global Scaling* restrict scalings, __global Totals* totals) {
    const Place place = own_place(grid, 32, rows);
    if (place.plane >= grid.planes) return;
    const __global Sample* row = AT(image, place.plane / label_channels, place.x, place.y);
    const Totals empty = {0};
    Totals part = empty;
    u32 current = NO_OBJECT;
    Scaler scaler = scaler_for(0, current);
    for (int y = place.y; y < min(place.y + rows, grid.height); ++y, row += image.pitch) {
        const u32 word = word_at(grid, place.x, y, place.plane);
        EACH_BIT(bit, SEGMENT_STARTS(word)) {
            const u32 object = OBJECT_AT(word, bit);
            if (object != current) {
                add_totals(totals, current, part);
                part = empty;
                current = object;
                scaler = scaler_for(scalings, object);
            }
            for (int x = bit, end = SEGMENT_END(word, bit); x < end; ++x) {
                if (!is_missing(row[x])) add_sample(&part, row[x], scaler);
            }
        }
    }
    add_totals(totals, current, part);
}
