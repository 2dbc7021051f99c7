// Blurs along one axis, into reals.

#define STRIDE_TYPE i64
#include "ops/smoothing/blur_lines.cl"

INLINE void blur_lines_into(const __global Source* from, i64 from_stride, __global Real* to, i64 to_stride,
                            int count, const __global Real* weights, int radius) {
    Reals sums[ROWS];
    blur_lines(from, from_stride, count, weights, radius, sums);
    UNROLL
    for (int i = 0; i < ROWS; ++i) {
        if (i < count) STORE_LANES(Reals, to + i * to_stride, sums[i]);
    }
}

KERNEL blur_columns(INPUT(Source, in), OUTPUT(Real, out), const __global Real* restrict weights, int radius) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    blur_lines_into(AT(in, strip.plane, strip.x, strip.y), in.pitch, AT(out, strip.plane, strip.x, strip.y),
                    out.pitch, strip.rows, weights, radius);
}

// The grid's depth counts runs of ROWS slices.
KERNEL blur_slices(INPUT(Source, in), OUTPUT(Real, out), const __global Real* restrict weights, int radius) {
    const Strip strip = own_strip(out, 1);
    if (strip.rows <= 0) return;
    const int runs = (out.slices + ROWS - 1) / ROWS, run = strip.plane / out.channels;
    const int slice = run % runs * ROWS;
    const int plane = (run / runs * out.slices + slice) * out.channels + strip.plane % out.channels;
    blur_lines_into(AT(in, plane, strip.x, strip.y), in.slice_stride, AT(out, plane, strip.x, strip.y),
                    out.slice_stride, min(ROWS, out.slices - slice), weights, radius);
}
