// Single passes over the pixels: invert, gray and flip.

#include "kernels/lanes.cl"

#if SAMPLE_IS_FLOAT
typedef Sample Level;
#elif SAMPLE_BYTES <= 2
typedef i32 Level;
#else
typedef i64 Level;
#endif

INLINE Sample inverted(Level level, Sample sample) {
#if SAMPLE_IS_FLOAT
    return level - sample;
#elif SAMPLE_BYTES == 8
    if (level >= 0 && sample < level - SAMPLE_MAX) return SAMPLE_MAX;
    if (level < 0 && sample > level - SAMPLE_MIN) return SAMPLE_MIN;
    return level - sample;
#else
    const Level difference = level - (Level)sample;
    const Level raised = difference < (Level)SAMPLE_MIN ? (Level)SAMPLE_MIN : difference;
    return (Sample)(raised > (Level)SAMPLE_MAX ? (Level)SAMPLE_MAX : raised);
#endif
}

KERNEL invert(INPUT(Sample, in), OUTPUT(Sample, out), const Level level) {
    const Strip strip = own_strip(out, ROWS);
    for (int y = strip.y; y < strip.y + strip.rows; ++y) {
        Samples samples = LOAD_LANES(Samples, AT(in, strip.plane, strip.x, y));
        EACH_LANE(i) samples[i] = inverted(level, samples[i]);
        STORE_LANES(Samples, AT(out, strip.plane, strip.x, y), samples);
    }
}

// `in` is the first of the channels.
KERNEL gray(INPUT(Sample, in), OUTPUT(Sample, out), const int channels, const int is_luma) {
    const Strip strip = own_strip(out, ROWS);
    // Whole weights keep the sums of 8-bit samples exact, and a grey pixel its value.
    const Real total = is_luma ? 1000 : channels;
    for (int y = strip.y; y < strip.y + strip.rows; ++y) {
        const __global Sample* at = AT(in, strip.plane, strip.x, y);
        Reals sum = (Reals)(Real)0;
        for (int channel = 0; channel < channels; ++channel, at += in.channel_stride) {
            const Real weight = !is_luma ? 1 : channel == 0 ? 299 : channel == 1 ? 587 : 114;
            sum = sum + CONVERT_VECTOR(Reals, LOAD_LANES(Samples, at)) * weight;
        }
        STORE_LANES(Samples, AT(out, strip.plane, strip.x, y), to_samples(sum * (1 / total)));
    }
}

// The other axes are flipped by negative strides in `in`.
KERNEL flip(INPUT(Sample, in), OUTPUT(Sample, out), const int flips_columns) {
    const Strip strip = own_strip(out, ROWS);
    for (int y = strip.y; y < strip.y + strip.rows; ++y) {
        Samples samples;
        if (flips_columns) {
            const __global Sample* from = AT(in, strip.plane, in.width - LANES - strip.x, y);
            EACH_LANE(i) samples[i] = from[LANES - 1 - i];
        } else {
            samples = LOAD_LANES(Samples, AT(in, strip.plane, strip.x, y));
        }
        STORE_LANES(Samples, AT(out, strip.plane, strip.x, y), samples);
    }
}
