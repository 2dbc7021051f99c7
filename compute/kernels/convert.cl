// Copies samples of FROM_TYPE into samples of the kernel's type. The input need not be aligned.

#include "kernels/lanes.cl"

#if HAS_DOUBLES
typedef f64 Widest;
#else
typedef f32 Widest;
#endif

INLINE Sample converted(FROM_TYPE sample, Widest scale, Widest offset) {
#if THROUGH_REALS
    const Widest value = (Widest)sample * scale + offset;
    // Rounding first keeps a narrower Real from making a tie of a near-tie.
    return to_sample((Real)(SAMPLE_IS_FLOAT ? value : rint(value)));
#elif SAMPLE_IS_FLOAT
    return (Sample)sample;
#else
    return (Sample)clamp((i64)sample, (i64)SAMPLE_MIN, (i64)SAMPLE_MAX);
#endif
}

KERNEL convert_samples(INPUT(FROM_TYPE, in), OUTPUT(Sample, out), const Widest scale, const Widest offset) {
    const Strip strip = own_strip(out, ROWS);
    for (int y = strip.y; y < strip.y + strip.rows; ++y) {
        const __global FROM_TYPE* from = AT(in, strip.plane, strip.x, y);
        Samples samples;
        EACH_LANE(i) samples[i] = converted(from[i], scale, offset);
        STORE_LANES(Samples, AT(out, strip.plane, strip.x, y), samples);
    }
}
