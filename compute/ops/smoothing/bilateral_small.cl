// The bilateral filter for a RADIUS so small that filling a tile would cost as much as the taps.

#include "ops/smoothing/bilateral_taps.cl"

INLINE Pixels load_scaled(const __global Sample* at, const Layout in, int dx, Real scale) {
    Pixels pixels;
    EACH_COLOUR(c) pixels.colour[c] = scaled(load_reals(at + c * in.channel_stride, dx), scale);
    return pixels;
}

KERNEL bilateral_small(INPUT(Sample, in), OUTPUT(Sample, out), const Window window) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    const __global Sample* from = AT(in, strip.plane, strip.x, strip.y);
    const int last_row = strip.rows - 1 + RADIUS;

    Pixels centres[ROWS];
    Sums sums[ROWS];
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        centres[row] =
            load_scaled(LINES_AFTER(Sample, from, min(row, last_row), in.pitch), in, 0, window.scale);
        sums[row] = no_sums();
        sums[row].weight = (Reals)(Real)1;
    }
    UNROLL
    for (int y = -RADIUS; y < ROWS + RADIUS; ++y) {
        const __global Sample* line = LINES_AFTER(Sample, from, y > 0 ? min(y, last_row) : y, in.pitch);
        UNROLL
        for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
            const Pixels neighbours = load_scaled(line, in, dx, window.scale);
            UNROLL
            for (int row = 0; row < ROWS; ++row) {
                const int dy = y - row;
                if (dy < -RADIUS || dy > RADIUS || (dx == 0 && dy == 0)) continue;
                add_tap(&sums[row], centres[row], neighbours, spatial_exponent(window, dx, dy),
                        dy == 0 && dx * dx == 4);
            }
        }
    }
    const Span rows = {0, strip.rows};
    store_strip(from, in, AT(out, strip.plane, strip.x, strip.y), out, rows, window, sums);
}
