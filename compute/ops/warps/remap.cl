// Samples at the positions that two images of MAP_TYPE give.

#include "ops/warps/sampler.cl"

// A pixel covers [−0.5, 0.5) around its centre. NaN lies nowhere.
INLINE bool lies_within(MAP_TYPE position, int size) {
    return position >= (MAP_TYPE)-0.5f && position < size - (MAP_TYPE)0.5f;
}

// `valid` has the spans of the image, which is `width` by `height`. The maps have those of the output.
KERNEL remap(INPUT(Sample, in), INPUT(MAP_TYPE, xs), INPUT(MAP_TYPE, ys), OUTPUT(Sample, out), int width,
             int height, const __global Span* restrict valid, const Sample fill) {
    const Box patch = own_patch(out, PATCH_COLUMNS, PATCH_ROWS);
    const u32 plane = get_global_id(2);
    const __global Sample* image = IMAGE_ORIGIN(in, plane);
    const __global MAP_TYPE *all_x = IMAGE_ORIGIN(xs, plane), *all_y = IMAGE_ORIGIN(ys, plane);
    __global Sample* to = IMAGE_ORIGIN(out, plane);

    for (int row = patch.top; row < patch.bottom; ++row) {
        for (int column = patch.left; column < patch.right; ++column) {
            const MAP_TYPE x = all_x[(i64)row * xs.pitch + column], y = all_y[(i64)row * ys.pitch + column];
            Sample sample = fill;
            if (lies_within(x, width) && lies_within(y, height)) {
                const int left = (int)x - (x < 0), top = (int)y - (y < 0);
                const int nearest_x = left + (x - left >= 0.5f), nearest_y = top + (y - top >= 0.5f);
                const Position at = {TAPS == 1 ? nearest_x : left, TAPS == 1 ? nearest_y : top,
                                     (Real)(x - left), (Real)(y - top)};
                const Span span = valid_span(valid, nearest_y);
                if (nearest_x >= span.begin && nearest_x < span.end)
                    sample = sample_of(sample_global(image, 0, in.pitch, at));
            }
            to[(i64)row * out.pitch + column] = sample;
        }
    }
}
