// Combines `count` planes that lie `stride` samples apart into one of RESULT_TYPE. `in` is the first of them.

#include "kernels/lanes.cl"

// The twin of Projection.
#define MAXIMUM 0
#define MEAN 1
#define SUM 2
#define MINIMUM 3

#if METHOD == MAXIMUM || METHOD == MINIMUM
typedef Sample Total;
#elif !SAMPLE_IS_FLOAT && (METHOD == SUM || SAMPLE_BYTES < 8)
typedef i64 Total;
#elif HAS_DOUBLES
typedef f64 Total;
#else
typedef f32 Total;
#endif

DECLARE_VECTOR(Results, RESULT_TYPE, LANES);

INLINE Total first_total(Sample sample) {
    return METHOD == MEAN && is_missing(sample) ? 0 : sample;
}

INLINE Total combined(Total total, Sample sample) {
#if METHOD == MAXIMUM
    return sample > total || is_missing(total) ? sample : total;
#elif METHOD == MINIMUM
    return sample < total || is_missing(total) ? sample : total;
#elif METHOD == SUM && SAMPLE_BYTES == 8 && !SAMPLE_IS_FLOAT
    if (sample > 0 && total > SAMPLE_MAX - sample) return SAMPLE_MAX;
    if (sample < 0 && total < SAMPLE_MIN - sample) return SAMPLE_MIN;
    return total + sample;
#else
    return total + first_total(sample);
#endif
}

INLINE RESULT_TYPE result_of(Total total, int present) {
    return METHOD == MEAN ? (RESULT_TYPE)((f32)total / present) : (RESULT_TYPE)total;
}

KERNEL project(INPUT(Sample, in), OUTPUT(RESULT_TYPE, out), const i64 stride, const int count) {
    const Strip strip = own_strip(out, 1);
    if (strip.rows <= 0) return;
    const __global Sample* at = AT(in, strip.plane, strip.x, strip.y);
    Samples samples = LOAD_LANES(Samples, at);
    Total totals[LANES];
    int missing[LANES];
    EACH_LANE(i) {
        totals[i] = first_total(samples[i]);
        missing[i] = is_missing(samples[i]);
    }
    for (int plane = 1; plane < count; ++plane) {
        samples = LOAD_LANES(Samples, at + plane * stride);
        EACH_LANE(i) {
            totals[i] = combined(totals[i], samples[i]);
            missing[i] += is_missing(samples[i]);
        }
    }
    Results results;
    EACH_LANE(i) results[i] = result_of(totals[i], count - missing[i]);
    STORE_LANES(Results, AT(out, strip.plane, strip.x, strip.y), results);
}
