// Passes over single pixels that the evaluator and many operations need.

#include "kernels/lanes.cl"

KERNEL fill_outside(OUTPUT(Sample, image), const __global Span* spans, const Sample fill) {
    const Strip strip = own_strip(image, ROWS);
    const int left = image.x + strip.x;
    for (int y = strip.y; y < strip.y + strip.rows; ++y) {
        const Span valid = spans[image.y + y];
        if (left >= valid.begin && left + LANES <= valid.end) continue;
        __global Sample* at = AT(image, strip.plane, strip.x, y);
        Samples samples = (Samples)fill;
        if (left < valid.end && left + LANES > valid.begin) {
            const Samples old = LOAD_LANES(Samples, at);
            EACH_LANE(i) samples[i] = left + i >= valid.begin && left + i < valid.end ? old[i] : fill;
        }
        STORE_LANES(Samples, at, samples);
    }
}

KERNEL find_nan(INPUT(Sample, image), __global int* found) {
    const Strip strip = own_strip(image, ROWS);
    Ints missing = (Ints)0;
    for (int y = strip.y; y < strip.y + strip.rows; ++y) {
        const Samples samples = LOAD_LANES(Samples, AT(image, strip.plane, strip.x, y));
        EACH_LANE(i) missing[i] |= is_missing(samples[i]);
    }
    int any_missing = 0;
    EACH_LANE(i) any_missing |= missing[i] & (strip.x + i < image.width);
    if (any_missing) atomic_or(found, 1);
}
