// A mask of the samples between two bounds.

#include "kernels/lanes.cl"

DECLARE_VECTOR(Bytes, u8, LANES);

// `bounds` has a SampleBounds for each plane.
KERNEL keep_between(INPUT(Sample, in), OUTPUT(u8, out), const __global Sample* bounds) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    const int spacing = 8 / SAMPLE_BYTES;
    const Sample lowest = bounds[2 * strip.plane * spacing],
                 highest = bounds[(2 * strip.plane + 1) * spacing];

    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        const int y = strip.y + min(row, strip.rows - 1);
        const Samples samples = LOAD_LANES(Samples, AT(in, strip.plane, strip.x, y));
        Bytes mask;
        EACH_LANE(i) mask[i] = (samples[i] >= lowest) & (samples[i] <= highest) ? 255 : 0;
        STORE_LANES(Bytes, AT(out, strip.plane, strip.x, y), mask);
    }
}
