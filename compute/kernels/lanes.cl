// Vectors of LANES adjacent pixels: a few registers on a GPU, SIMD registers on a CPU.

#include "kernels/image.cl"
#include "kernels/intrinsics.cl"

DECLARE_VECTOR(Samples, Sample, LANES);
DECLARE_VECTOR(Reals, Real, LANES);
DECLARE_VECTOR(Floats, f32, LANES);
DECLARE_VECTOR(Ints, i32, LANES);

// Compilers turn these loops into single vector instructions where the body has one.
#define EACH_LANE(lane) \
    UNROLL              \
    for (int lane = 0; lane < LANES; ++lane)

// `at` must be aligned: a multiple of LANES from the first column.
#define STORE_LANES(type, at, vector) (*(__global type*)(at) = (vector))
#define LOAD_LANES(type, at) (*(const __global type*)(at))

// `at + lines × stride`. Counted in samples, NVIDIA's compiler would start each such address from the
// buffer's base again, in five instructions rather than one.
#define LINES_AFTER(type, at, lines, stride) \
    ((__global type*)((__global u8*)(at) + (i64)(lines) * ((stride) * (int)sizeof(type))))

// The samples from at[shift] on, for an aligned `at`. On a GPU `shift` must be known when compiling: then
// neighbouring shifts share their aligned loads.
INLINE Samples load_shifted(const __global Sample* at, int shift) {
#if GPU_SHAPED
    const int within = shift & (LANES - 1);
    const Samples first = LOAD_LANES(Samples, at + shift - within);
    if (within == 0) return first;
    const Samples second = LOAD_LANES(Samples, at + shift - within + LANES);
    Samples samples;
    EACH_LANE(i) samples[i] = i + within < LANES ? first[(i + within) % LANES] : second[(i + within) % LANES];
    return samples;
#else
    typedef Samples __attribute__((aligned(SAMPLE_BYTES))) UnalignedSamples;
    return LOAD_LANES(UnalignedSamples, at + shift);
#endif
}

// 1.5 × 2^23: adding it rounds a small number to nearest and leaves that integer in the low bits.
#define FLOAT_ROUNDER 12582912.0f

INLINE Reals to_reals(Samples samples) {
#if GPU_SHAPED && SAMPLE_BYTES <= 2
    // A GPU converts at an eighth of the rate at which it adds.
    const Ints bits = CONVERT_VECTOR(Ints, samples) + 0x4b400000;
    return REINTERPRET(Floats, bits) - FLOAT_ROUNDER;
#else
    return CONVERT_VECTOR(Reals, samples);
#endif
}

INLINE Reals load_reals(const __global Sample* at, int shift) {
    return to_reals(load_shifted(at, shift));
}

INLINE Samples to_samples(Reals values) {
#if SAMPLE_BYTES <= 2
    EACH_LANE(i) {
        const float raised = values[i] > (float)SAMPLE_MIN ? values[i] : (float)SAMPLE_MIN;
        values[i] = raised < (float)SAMPLE_MAX ? raised : (float)SAMPLE_MAX;
    }
    const Floats shifted = values + FLOAT_ROUNDER;
    return CONVERT_VECTOR(Samples, REINTERPRET(Ints, shifted));
#else
    Samples samples;
    EACH_LANE(i) samples[i] = to_sample(values[i]);
    return samples;
#endif
}

INLINE Floats sqrt_lanes(Floats values) {
#if GPU_SHAPED
    EACH_LANE(i) values[i] = fast_sqrt(values[i]);
#else
    EACH_LANE(i) values[i] = __builtin_sqrtf(values[i]);
#endif
    return values;
}

// A work-item's share of an output: LANES columns of up to `rows` rows. The twin of stripItems().
typedef struct {
    int x, y, plane, rows;
} Strip;

// `rows` is 0 or less for an item outside the output.
INLINE Strip own_strip(const Layout output, int rows) {
    Strip strip = {(int)get_global_id(0) * LANES, (int)get_global_id(1) * rows, (int)get_global_id(2), 0};
    if (strip.x < output.width) strip.rows = min(rows, output.height - strip.y);
    return strip;
}
