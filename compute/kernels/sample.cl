// The kernel's sample type: its limits, and conversions that round to nearest and saturate.

typedef SAMPLE_TYPE Sample;

// Real holds any sample to within a level, where the device allows.
#if HAS_DOUBLES && (SAMPLE_BYTES == 8 || (SAMPLE_BYTES == 4 && !SAMPLE_IS_FLOAT))
#define REAL_IS_DOUBLE 1
typedef f64 Real;
#else
#define REAL_IS_DOUBLE 0
typedef f32 Real;
#endif

#if SAMPLE_IS_FLOAT
#define SAMPLE_MAX ((Sample)INFINITY)
#define SAMPLE_MIN (-SAMPLE_MAX)
#define is_missing(sample) ((sample) != (sample))
#else
#define SAMPLE_MAX ((Sample)(~(u64)0 >> (64 - 8 * SAMPLE_BYTES + SAMPLE_IS_SIGNED)))
#define SAMPLE_MIN ((Sample)(SAMPLE_IS_SIGNED ? -SAMPLE_MAX - 1 : 0))
#define is_missing(sample) 0
#endif

// NaN gives an integer type 0.
INLINE Sample to_sample(Real value) {
#if SAMPLE_IS_FLOAT
    return value;
#else
    if (value >= (Real)SAMPLE_MAX) return SAMPLE_MAX;
    if (value <= (Real)SAMPLE_MIN) return SAMPLE_MIN;
    return value == value ? (Sample)rint(value) : (Sample)0;
#endif
}
