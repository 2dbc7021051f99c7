// Sobel's 3×3 derivatives. A work-item walks down its strip and reads each row once.

#include "ops/edges/magnitude.cl"

enum { MAGNITUDE, ALONG_X, ALONG_Y, DIRECTION };

typedef struct {
    Reals left, middle, right;
} Taps;

INLINE Taps load_taps(const __global Sample* at) {
    const Taps taps = {load_reals(at, -1), load_reals(at, 0), load_reals(at, 1)};
    return taps;
}

// Differences come first: they are exact where neighbours are close, however large the samples.
INLINE Floats weighted(Reals before, Reals centre, Reals after) {
    return CONVERT_VECTOR(Floats, before + after + (Real)2 * centre);
}

INLINE Floats component_of(Floats x, Floats y, int component) {
    if (component == MAGNITUDE) return magnitude_of(x, y, (Floats)0.0f);
    if (component == DIRECTION) return atan2_lanes(y, x);
    if (component == ALONG_X) return x;
    return y;
}

KERNEL sobel(INPUT(Sample, in), OUTPUT(f32, out), int component) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    const __global Sample* from = AT(in, strip.plane, strip.x, strip.y);
    __global f32* to = AT(out, strip.plane, strip.x, strip.y);

    Taps above = load_taps(from - in.pitch), level = load_taps(from);
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        const Taps below = load_taps(LINES_AFTER(Sample, from, min(row + 1, strip.rows), in.pitch));
        const Floats x =
            weighted(above.right - above.left, level.right - level.left, below.right - below.left);
        const Floats y =
            weighted(below.left - above.left, below.middle - above.middle, below.right - above.right);
        if (row < strip.rows)
            STORE_LANES(Floats, LINES_AFTER(f32, to, row, out.pitch), component_of(x, y, component));
        above = level;
        level = below;
    }
}
