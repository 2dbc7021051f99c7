// Draws images at screen scale. average_rows() brings the rows to the screen's, with whole vectors of the
// image's own type. The painting kernels then read only floats, so each is compiled once.

#include "kernels/lanes.cl"

DECLARE_VECTOR(Colors, u32, LANES);

// Screen pixel i shows the image from begins[i] to ends[i], where image pixel k reaches from k to k + 1.
#define FOOTPRINTS const __global f32* restrict begins, const __global f32* restrict ends

// Lanes are chosen by masks of all ones or zeros. Choosing them one by one can hang LLVM 15's vectoriser.
INLINE Ints where_negative(Floats values) {
    return REINTERPRET(Ints, values) >> 31;
}

INLINE Ints where_nan(Floats values) {
    return ((Ints)0x7f800000 - (REINTERPRET(Ints, values) & 0x7fffffff)) >> 31;
}

INLINE Floats chosen(Ints mask, Floats if_set, Floats otherwise) {
    return REINTERPRET(Floats,
                       (REINTERPRET(Ints, if_set) & mask) | (REINTERPRET(Ints, otherwise) & (mask ^ -1)));
}

INLINE Floats clamped(Floats values, Floats low, Floats high) {
    return chosen(where_negative(values - low), low, chosen(where_negative(high - values), high, values));
}

// The mean of the samples that are not NaN, each weighted by how much of it lies from `begin` to `end`.
typedef struct {
    Floats sum, weight;
} Mean;

INLINE Mean with_samples(Mean mean, Floats values, Floats pixel, Floats begin, Floats end) {
    const Floats none = (Floats)0.0f;
    const Floats weights = clamped(pixel + 1.0f, begin, end) - clamped(pixel, begin, end);
    const Ints counted = where_negative(none - weights) & (where_nan(values) ^ -1);
    mean.sum += chosen(counted, values * weights, none);
    mean.weight += chosen(counted, weights, none);
    return mean;
}

// Subtracting `origin` first lets a float hold a narrow band of large values.
KERNEL average_rows(INPUT(Sample, image), OUTPUT(f32, rows), FOOTPRINTS, const Sample origin) {
    const Strip strip = own_strip(rows, 1);
    if (strip.rows <= 0) return;
    const float begin = begins[rows.y + strip.y], end = ends[rows.y + strip.y];
    Mean mean = {(Floats)0.0f, (Floats)0.0f};
    for (int y = (int)begin; y < end; ++y) {
        const Reals samples = load_reals(AT(image, 0, strip.x, y - image.y), 0) - (Real)origin;
        mean =
            with_samples(mean, CONVERT_VECTOR(Floats, samples), (Floats)(f32)y, (Floats)begin, (Floats)end);
    }
    STORE_LANES(Floats, AT(rows, 0, strip.x, strip.y), mean.sum / mean.weight);
}

// Red and blue are worked on together, each in 16 bits, and a carry out of a byte saturates it.
INLINE Colors painted(Colors below, Colors paint) {
    const Colors alpha = paint >> 24u;
    const Colors kept = (Colors)256u - alpha - (alpha >> 7u);
    Colors outer = ((below & 0xff00ffu) * kept >> 8u & 0xff00ffu) + (paint & 0xff00ffu);
    Colors green = ((below & 0xff00u) * kept >> 8u & 0xff00u) + (paint & 0xff00u);
    outer |= (outer >> 8u & 0x10001u) * 255u;
    green |= (green >> 8u & 0x100u) * 255u;
    return (outer & 0xff00ffu) | (green & 0xff00u) | 0xff000000u;
}

// `colors` has 256 levels, and then the colour of NaN.
KERNEL paint_levels(INPUT(f32, rows), OUTPUT(u32, screen), FOOTPRINTS, const __global u32* restrict colors,
                    int taps, float low, float scale) {
    const Strip strip = own_strip(screen, 1);
    if (strip.rows <= 0) return;
    const __global f32* row = AT(rows, 0, 0, strip.y);
    const Floats begin = LOAD_LANES(Floats, begins + strip.x), end = LOAD_LANES(Floats, ends + strip.x);
    const Ints first = CONVERT_VECTOR(Ints, begin);

    Mean mean = {(Floats)0.0f, (Floats)0.0f};
    for (int tap = 0; tap < taps; ++tap) {
        const Ints column = first + tap;
        Floats values;
        EACH_LANE(i) values[i] = row[column[i]];
        mean = with_samples(mean, values, CONVERT_VECTOR(Floats, column), begin, end);
    }
    const Floats level = (mean.sum / mean.weight - low) * scale + 0.5f;
    const Floats entry =
        chosen(where_nan(level), (Floats)256.0f, clamped(level, (Floats)0.0f, (Floats)255.0f));
    const Ints index = CONVERT_VECTOR(Ints, entry);
    Colors paint;
    EACH_LANE(i) paint[i] = colors[index[i]];

    __global u32* at = AT(screen, 0, strip.x, strip.y);
    STORE_LANES(Colors, at, painted(LOAD_LANES(Colors, at), paint));
}

// `colors` has 256 fills, then 256 outlines, then the fill and outline of the selected object.
KERNEL paint_objects(INPUT(f32, rows), OUTPUT(u32, screen), const __global f32* restrict begins,
                     const __global u32* restrict colors, const __global u8* restrict shades, int shade_count,
                     int outline_width, int selected) {
    const Strip strip = own_strip(screen, 1);
    if (strip.rows <= 0) return;
    const __global f32* row = AT(rows, 0, 0, strip.y);
    const __global f32* above = AT(rows, 0, 0, max(strip.y - outline_width, 0));
    const __global f32* below = AT(rows, 0, 0, min(strip.y + outline_width, screen.height - 1));

    u32 found[LANES];
    NO_UNROLL
    for (int i = 0; i < LANES; ++i) {
        const int x = min(strip.x + i, screen.width - 1), column = (int)begins[x];
        const float value = row[column];
        found[i] = 0;
        if (!(value > 0.0f)) continue;
        const int on_outline = (above[column] != value) | (below[column] != value) |
                               (row[(int)begins[max(x - outline_width, 0)]] != value) |
                               (row[(int)begins[min(x + outline_width, screen.width - 1)]] != value);
        const u32 label = (u32)value;
        const u32 shade = label < shade_count ? shades[label] : label & 255;
        found[i] = colors[label == selected ? 512 + on_outline : 256 * on_outline + shade];
    }
    Colors paint;
    EACH_LANE(i) paint[i] = found[i];
    __global u32* at = AT(screen, 0, strip.x, strip.y);
    STORE_LANES(Colors, at, painted(LOAD_LANES(Colors, at), paint));
}
