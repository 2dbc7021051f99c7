// Central differences. The border repeats the ends, which makes them one-sided there.

#include "ops/edges/magnitude.cl"

enum { MAGNITUDE, ALONG_X, ALONG_Y, ALONG_Z };

INLINE float reciprocal_distance(int index, int size) {
    return index > 0 && index < size - 1 ? 0.5f : 1.0f;
}

// Scaling first keeps the difference of two large floats finite.
INLINE Floats slope(Reals before, Reals after, Reals scale) {
    return CONVERT_VECTOR(Floats, after * scale - before * scale);
}

// The sizes are the whole image's, with 1 slice where z plays no part.
KERNEL gradient(INPUT(Sample, in), OUTPUT(f32, out), int component, int width, int height, int slices,
                int first_slice) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    const __global Sample* from = AT(in, strip.plane, strip.x, strip.y);
    __global f32* to = AT(out, strip.plane, strip.x, strip.y);
    Reals scale_x;
    EACH_LANE(i) scale_x[i] = reciprocal_distance(out.x + strip.x + i, width);

    Reals above = load_reals(from - in.pitch, 0), level = load_reals(from, 0);
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        const __global Sample* at = LINES_AFTER(Sample, from, min(row, strip.rows - 1), in.pitch);
        const Reals below = load_reals(at + in.pitch, 0);
        const Floats x = slope(load_reals(at, -1), load_reals(at, 1), scale_x);
        const Floats y = slope(above, below, (Reals)(Real)reciprocal_distance(out.y + strip.y + row, height));
        Floats z = (Floats)0.0f;
        if (slices > 1) {
            const int slice = first_slice + strip.plane / out.channels % out.slices;
            z = slope(load_reals(slice > 0 ? at - in.slice_stride : at, 0),
                      load_reals(slice < slices - 1 ? at + in.slice_stride : at, 0),
                      (Reals)(Real)reciprocal_distance(slice, slices));
        }
        const Floats result = component == MAGNITUDE ? magnitude_of(x, y, z)
                              : component == ALONG_X ? x
                              : component == ALONG_Y ? y
                                                     : z;
        if (row < strip.rows) STORE_LANES(Floats, LINES_AFTER(f32, to, row, out.pitch), result);
        above = level;
        level = below;
    }
}
