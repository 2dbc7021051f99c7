// The means of squares of FACTOR pixels a side, which need neither tables nor local memory.

#include "kernels/lanes.cl"

KERNEL bin(INPUT(Sample, in), OUTPUT(Sample, out)) {
    const Strip strip = own_strip(out, 1);
    if (strip.rows <= 0) return;
    const __global Sample* from = AT(in, strip.plane, strip.x * FACTOR, strip.y * FACTOR);

    // Dividing first keeps the sum of large floats finite.
    const Real share = (Real)1 / (FACTOR * FACTOR);
    Reals columns[FACTOR];
    UNROLL
    for (int x = 0; x < FACTOR; ++x) {
        columns[x] = share * load_reals(from, x * LANES);
        UNROLL
        for (int y = 1; y < FACTOR; ++y) columns[x] += share * load_reals(from + y * in.pitch, x * LANES);
    }
    Reals means = (Reals)0;
    UNROLL
    for (int x = 0; x < FACTOR; ++x) {
        Reals picked;
        EACH_LANE(i) picked[i] = columns[(i * FACTOR + x) / LANES][(i * FACTOR + x) % LANES];
        means += picked;
    }
    STORE_LANES(Samples, AT(out, strip.plane, strip.x, strip.y), to_samples(means));
}
