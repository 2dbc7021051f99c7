// The bilateral filter at any radius. A work-item slides its ROWS pixels down each column of the window
// together, so that one load and one spatial weight serve them all.

#include "kernels/lane_math.cl"

#define EACH_COLOUR(colour) \
    UNROLL                  \
    for (int colour = 0; colour < COLOURS; ++colour)

// A GPU's exponential unit is the limit for grey pixels, so its multipliers take over one tap in eight.
#define TAKES_POLYNOMIAL(row) (COLOURS == 1 && (row) % 8 == 3)

// Longer sums of floats would round too often; they are made in parts.
#define MOST_TAPS_IN_A_SUM 500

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

// A GPU has one lane, so any column is aligned.
INLINE Pixels load_pixels(const __global Sample* at, i64 channel_stride) {
    Pixels pixels;
    EACH_COLOUR(c) pixels.colour[c] = load_reals(at + c * channel_stride, 0);
    return pixels;
}

INLINE Sums no_sums() {
    Sums sums;
    sums.weight = (Reals)(Real)0;
    EACH_COLOUR(c) sums.change[c] = sums.weight;
    return sums;
}

INLINE void add_sums(Sums* total, const Sums part) {
    total->weight += part.weight;
    EACH_COLOUR(c) total->change[c] += part.change[c];
}

// Adds one column of each window. `centres` are multiplied by minus the scale.
INLINE void sum_column(const __global Sample* column, const Layout in, int rows, const Window window, int dx,
                       const Pixels* centres, Sums* sums) {
    const Real across = dx * dx * window.falloff_x, last_dy = window.radius_y;
    const int last_offset = (rows - 1 + window.radius_y) * in.pitch;
    int offset = -window.radius_y * in.pitch;
    Pixels ring[ROWS];
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        ring[row] = load_pixels(column + offset, in.channel_stride);
        offset = min(offset + in.pitch, last_offset);
    }
    NO_UNROLL
    for (Real dy = -last_dy;;) {
        UNROLL
        for (int step = 0; step < ROWS; ++step) {
            const Real spatial = dy * dy * window.falloff_y + across;
            UNROLL
            for (int row = 0; row < ROWS; ++row) {
                Reals differences[COLOURS], exponent = (Reals)spatial;
                EACH_COLOUR(c) {
                    differences[c] =
                        ring[(row + step) % ROWS].colour[c] * window.scale + centres[row].colour[c];
                    exponent -= differences[c] * differences[c];
                }
                if (row == 0) ring[step] = load_pixels(column + offset, in.channel_stride);
                const Reals weight = TAKES_POLYNOMIAL(row) ? exp2_polynomial(exponent) : exp2_lanes(exponent);
                sums[row].weight += weight;
                EACH_COLOUR(c) sums[row].change[c] += weight * differences[c];
            }
            offset = min(offset + in.pitch, last_offset);
            dy += 1;
            // The window's height is odd, so it can only end at an even step.
            if (step % 2 == 0 && dy > last_dy) return;
        }
    }
}

// The changes come out multiplied by the scale. NaN or an infinity in a window spoils its sums.
INLINE void sum_strip(const __global Sample* first, const Layout in, int rows, const Window window,
                      Sums* totals) {
    Pixels centres[ROWS];
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        centres[row] = load_pixels(first + min(row, rows - 1) * in.pitch, in.channel_stride);
        EACH_COLOUR(c) centres[row].colour[c] *= -window.scale;
        totals[row] = no_sums();
    }
    NO_UNROLL
    for (int dx = -window.radius_x; dx <= window.radius_x;) {
        Sums sums[ROWS];
        UNROLL
        for (int row = 0; row < ROWS; ++row) sums[row] = no_sums();
        NO_UNROLL
        for (int taps = 0; taps < MOST_TAPS_IN_A_SUM && dx <= window.radius_x;
             taps += 2 * window.radius_y + 1, ++dx) {
            sum_column(first + dx, in, rows, window, dx, centres, sums);
        }
        UNROLL
        for (int row = 0; row < ROWS; ++row) add_sums(&totals[row], sums[row]);
    }
}

// One row of pixels, skipping NaN and whatever is infinitely different.
INLINE Pixels filter_with_care(const __global Sample* at, const Layout in, const Window window) {
    const Reals zero = (Reals)(Real)0;
    Pixels centre = load_pixels(at, in.channel_stride);
    Sums total = no_sums();
    NO_UNROLL
    for (int dy = -window.radius_y; dy <= window.radius_y; ++dy) {
        Sums sums = no_sums();
        for (int dx = -window.radius_x; dx <= window.radius_x; ++dx) {
            Pixels differences = load_pixels(at + dy * in.pitch + dx, in.channel_stride);
            Reals exponent = (Reals)(dx * dx * window.falloff_x + dy * dy * window.falloff_y);
            EACH_COLOUR(c) {
                differences.colour[c] -= centre.colour[c];
                const Reals scaled = differences.colour[c] * window.scale;
                exponent -= scaled * scaled;
            }
            const Reals weight = exp2_lanes(exponent);
            sums.weight = reals_if_greater(weight, zero, sums.weight + weight, sums.weight);
            EACH_COLOUR(c) {
                const Reals sum = sums.change[c] + weight * differences.colour[c];
                sums.change[c] = reals_if_greater(weight, zero, sum, sums.change[c]);
            }
        }
        add_sums(&total, sums);
    }
    EACH_COLOUR(c)
    centre.colour[c] += reals_if_greater(total.weight, zero, total.change[c] / total.weight, zero);
    return centre;
}

INLINE void store_pixels(__global Sample* at, i64 channel_stride, const Pixels pixels) {
    EACH_COLOUR(c) STORE_LANES(Samples, at + c * channel_stride, to_samples(pixels.colour[c]));
}

KERNEL bilateral(INPUT(Sample, in), OUTPUT(Sample, out), int radius_x, int radius_y, Real falloff_x,
                 Real falloff_y, Real scale) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    const Window window = {radius_x, radius_y, falloff_x, falloff_y, scale};
    const __global Sample* from = AT(in, strip.plane, strip.x, strip.y);
    __global Sample* to = AT(out, strip.plane, strip.x, strip.y);

    Sums sums[ROWS];
    sum_strip(from, in, strip.rows, window, sums);
    u32 spoilt_rows = 0;
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        if (row >= strip.rows) break;
        Pixels pixels = load_pixels(from + row * in.pitch, in.channel_stride);
        const Reals factor = reciprocal_lanes(sums[row].weight * scale);
        // The centre alone weighs 1, unless scaling has rounded it away from itself.
        Reals soundness = sums[row].weight;
        EACH_COLOUR(c) {
            pixels.colour[c] += sums[row].change[c] * factor;
            soundness += pixels.colour[c] * (Real)0;
        }
        store_pixels(to + row * out.pitch, out.channel_stride, pixels);
        spoilt_rows |= (u32)!all_greater(soundness, (Real)0.99f) << row;
    }
    NO_UNROLL
    for (int row = 0; spoilt_rows >> row != 0; ++row) {
        if (spoilt_rows >> row & 1) {
            store_pixels(to + row * out.pitch, out.channel_stride,
                         filter_with_care(from + row * in.pitch, in, window));
        }
    }
}
