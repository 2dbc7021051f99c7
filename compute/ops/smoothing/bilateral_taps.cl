// The bilateral filter's arithmetic, which all its kernels share.

#include "kernels/lane_math.cl"

#define EACH_COLOUR(colour) \
    UNROLL                  \
    for (int colour = 0; colour < COLOURS; ++colour)

// A weight is 2^(falloff_x dx² + falloff_y dy² − (scale Δ)²).
typedef struct {
    int radius_x, radius_y;
    Real falloff_x, falloff_y, scale;
} Window;

typedef struct {
    Reals colour[COLOURS];
} Pixels;

// Sums of weights, and of weighted differences from the centre.
typedef struct {
    Reals weight, change[COLOURS];
} Sums;

INLINE bool is_within(int index, Span span) {
    return (u32)(index - span.begin) < (u32)max(span.end - span.begin, 0);
}

INLINE Pixels load_pixels(const __global Sample* at, i64 channel_stride) {
    Pixels pixels;
    EACH_COLOUR(c) pixels.colour[c] = load_reals(at + c * channel_stride, 0);
    return pixels;
}

// For an `at` that need not be aligned.
INLINE Pixels gather_pixels(const __global Sample* at, i64 channel_stride) {
    if (!GPU_SHAPED) return load_pixels(at, channel_stride);
    Pixels pixels;
    EACH_COLOUR(c) EACH_LANE(i) pixels.colour[c][i] = at[c * channel_stride + i];
    return pixels;
}

INLINE void store_pixels(__global Sample* at, i64 channel_stride, const Pixels pixels) {
    EACH_COLOUR(c) STORE_LANES(Samples, at + c * channel_stride, to_samples(pixels.colour[c]));
}

// Of the ROWS rows from `first` on, those outside `rows` are not touched.
INLINE void load_strip(const __global Sample* first, const Layout in, Span rows, Pixels* pixels) {
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        EACH_COLOUR(c) pixels[row].colour[c] = (Reals)(Real)0;
        if (is_within(row, rows))
            pixels[row] = load_pixels(LINES_AFTER(Sample, first, row, in.pitch), in.channel_stride);
    }
}

INLINE Sums no_sums() {
    Sums sums;
    sums.weight = (Reals)(Real)0;
    EACH_COLOUR(c) sums.change[c] = sums.weight;
    return sums;
}

INLINE Sums added(Sums total, const Sums part) {
    total.weight += part.weight;
    EACH_COLOUR(c) total.change[c] += part.change[c];
    return total;
}

INLINE Real spatial_exponent(const Window window, int dx, int dy) {
    return dx * dx * window.falloff_x + dy * dy * window.falloff_y;
}

// The zero keeps the product out of later fused operations, so that equal samples differ by exactly 0.
INLINE Reals scaled(Reals values, Real scale) {
    return values * scale + (Real)0;
}

// Both pixels are scaled. A GPU's exponential unit is the limit for grey pixels, so its multipliers take over
// where `can_relieve` is set, which should be one tap in about eight.
INLINE void add_tap(Sums* sums, const Pixels centre, const Pixels neighbour, Real spatial, bool can_relieve) {
    Reals differences[COLOURS], exponent = (Reals)spatial;
    EACH_COLOUR(c) {
        differences[c] = neighbour.colour[c] - centre.colour[c];
        exponent -= differences[c] * differences[c];
    }
    const Reals weight = COLOURS == 1 && can_relieve ? exp2_polynomial(exponent) : exp2_lanes(exponent);
    sums->weight += weight;
    EACH_COLOUR(c) sums->change[c] += weight * differences[c];
}

// One row of pixels, skipping NaN and whatever is infinitely different.
INLINE Pixels filter_with_care(const __global Sample* at, const Layout in, const Window window) {
    const Reals zero = (Reals)(Real)0;
    Pixels centre = load_pixels(at, in.channel_stride);
    Sums total = no_sums();
    NO_UNROLL
    for (int dy = -window.radius_y; dy <= window.radius_y; ++dy) {
        Sums sums = no_sums();
        NO_UNROLL
        for (int dx = -window.radius_x; dx <= window.radius_x; ++dx) {
            Pixels differences = gather_pixels(at + dy * in.pitch + dx, in.channel_stride);
            Reals exponent = (Reals)spatial_exponent(window, dx, dy);
            EACH_COLOUR(c) {
                differences.colour[c] -= centre.colour[c];
                const Reals distance = differences.colour[c] * window.scale;
                exponent -= distance * distance;
            }
            const Reals weight = exp2_lanes(exponent);
            sums.weight = reals_if_greater(weight, zero, sums.weight + weight, sums.weight);
            EACH_COLOUR(c) {
                const Reals sum = sums.change[c] + weight * differences.colour[c];
                sums.change[c] = reals_if_greater(weight, zero, sum, sums.change[c]);
            }
        }
        total = added(total, sums);
    }
    EACH_COLOUR(c)
    centre.colour[c] += reals_if_greater(total.weight, zero, total.change[c] / total.weight, zero);
    return centre;
}

// Writes the `rows` of a strip. NaN or an infinity in a window, or one that the scale made, has spoilt its
// sums.
INLINE void store_strip(const __global Sample* from, const Layout in, __global Sample* to, const Layout out,
                        Span rows, const Window window, const Sums* sums) {
    const Real unscale = 1 / window.scale;
    Reals checksum = (Reals)(Real)0;
    Pixels pixels[ROWS];
    load_strip(from, in, rows, pixels);
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        const Reals factor = reciprocal_lanes(sums[row].weight) * unscale;
        EACH_COLOUR(c) pixels[row].colour[c] += sums[row].change[c] * factor;
        if (!is_within(row, rows)) continue;
        store_pixels(LINES_AFTER(Sample, to, row, out.pitch), out.channel_stride, pixels[row]);
        EACH_COLOUR(c) checksum += pixels[row].colour[c];
    }
    if (!SAMPLE_IS_FLOAT || all_finite(checksum)) return;
    NO_UNROLL
    for (int row = max(rows.begin, 0); row < min(rows.end, ROWS); ++row) {
        store_pixels(to + row * out.pitch, out.channel_stride,
                     filter_with_care(from + row * in.pitch, in, window));
    }
}
