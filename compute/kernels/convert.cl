// Copies samples of FROM_TYPE into samples of the kernel's type. The input need not be aligned.

#include "kernels/lanes.cl"

#if HAS_DOUBLES
typedef f64 Widest;
#else
typedef f32 Widest;
#endif

INLINE Sample converted(FROM_TYPE sample, Widest scale, Widest offset) {
#if THROUGH_REALS && SAMPLE_BYTES <= 2
    // Without branches or calls, so that a CPU does all lanes at once. Adding and removing `big` rounds.
    const Widest big = sizeof(Widest) == 8 ? (Widest)6755399441055744.0f : (Widest)12582912.0f;
    Widest value = (Widest)sample * scale + offset;
    value = value == value ? value : 0;
    value = value > (Widest)SAMPLE_MIN ? value : (Widest)SAMPLE_MIN;
    value = value < (Widest)SAMPLE_MAX ? value : (Widest)SAMPLE_MAX;
    return (Sample)(i32)(value + big - big);
#elif THROUGH_REALS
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
