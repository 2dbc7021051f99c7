// The one place that knows what lies outside an image and its valid area.

#include "kernels/lanes.cl"

enum { BORDER_NEAREST, BORDER_MIRROR, BORDER_CONSTANT };

// The rule, the whole image's size, and how far to look for a valid pixel.
typedef struct {
    int rule, width, height, slices;
    int search_columns, search_rows;
} Extension;

// The index whose sample stands at `index`, or -1 for the constant.
INLINE int border_index(int index, int size, int rule) {
    if (index >= 0 && index < size) return index;
    if (rule == BORDER_CONSTANT) return -1;
    if (rule == BORDER_NEAREST || size == 1) return index < 0 ? 0 : size - 1;
    const int period = 2 * size - 2, folded = (index < 0 ? -index : index) % period;
    return folded < size ? folded : period - folded;
}

// `padded` reaches outside the image. Its outside samples are numbered: whole rows first, then the sides.
KERNEL fill_margin(const Extension extension, const Sample outside, OUTPUT(Sample, padded),
                   int samples_per_item) {
    const int left = max(-padded.x, 0), top = max(-padded.y, 0);
    const int inner_width = min(padded.width, extension.width - padded.x) - left;
    const int inner_height = min(padded.height, extension.height - padded.y) - top;
    const int side_width = padded.width - inner_width;
    const int in_rows = (padded.height - inner_height) * padded.width;
    const int first = get_global_id(0) * samples_per_item;
    const int end = min(first + samples_per_item, in_rows + side_width * inner_height);
    __global Sample* plane = AT(padded, get_global_id(2), 0, 0);

    for (int index = first; index < end;) {
        const bool is_side = index >= in_rows;
        const int length = is_side ? side_width : padded.width, within = is_side ? index - in_rows : index;
        const int line = within / length;
        const int y = is_side ? top + line : line < top ? line : line + inner_height;
        const int row = border_index(padded.y + y, extension.height, extension.rule);
        for (int along = within % length; along < length && index < end; ++along, ++index) {
            const int x = is_side && along >= left ? along + inner_width : along;
            const int column = border_index(padded.x + x, extension.width, extension.rule);
            plane[(i64)y * padded.pitch + x] =
                row < 0 || column < 0 ? outside
                                      : plane[(i64)(row - padded.y) * padded.pitch + column - padded.x];
        }
    }
}

// Moves a position to the nearest valid pixel of the search window. False if it has none.
INLINE bool move_into_valid_area(const Extension extension, const __global Span* spans, int* x, int* y) {
    const int from_x = *x, from_y = *y;
    int least = 0x7fffffff;
    for (int step = 0; step <= 2 * extension.search_rows; ++step) {
        const int dy = step % 2 ? -(step + 1) / 2 : step / 2, row = from_y + dy;
        if (dy * dy >= least) break;
        if (row < 0 || row >= extension.height) continue;
        const Span span = spans[row];
        const int column = min(max(from_x, span.begin), span.end - 1), dx = column - from_x;
        if (span.end == 0 || max(dx, -dx) > extension.search_columns || dx * dx + dy * dy >= least) continue;
        least = dx * dx + dy * dy;
        *x = column;
        *y = row;
    }
    return least != 0x7fffffff;
}

// `spans` is null where every pixel is valid.
KERNEL copy_extended(const Extension extension, const Sample outside, INPUT(Sample, in), int in_slice,
                     OUTPUT(Sample, out), int out_slice, const __global Span* spans) {
    const Strip strip = own_strip(out, 1);
    if (strip.rows <= 0) return;
    const int stack = strip.plane / out.channels;
    const int slice = border_index(out_slice + stack % out.slices, extension.slices, extension.rule);
    const int row = border_index(out.y + strip.y, extension.height, extension.rule);
    const int left = out.x + strip.x;

    Samples samples = (Samples)outside;
    if (slice >= 0 && row >= 0) {
        const int plane =
            (stack / out.slices * in.slices + slice - in_slice) * in.channels + strip.plane % out.channels;
        const __global Sample* image = AT(in, plane, -in.x, -in.y);
        Span valid = {0, extension.width};
        if (spans) valid = spans[row];
        if (left >= max(valid.begin, in.x) && left + LANES <= min(valid.end, in.x + in.width)) {
            samples = LOAD_LANES(Samples, image + (i64)row * in.pitch + left);
        } else {
            Sample picked[LANES];
            NO_UNROLL
            for (int i = 0; i < LANES; ++i) {
                int x = border_index(left + i, extension.width, extension.rule), y = row;
                const bool exists =
                    (x >= valid.begin && x < valid.end) ||
                    (extension.rule != BORDER_CONSTANT && move_into_valid_area(extension, spans, &x, &y));
                // Columns that only pad the vector may lie outside the input; nothing uses them.
                const bool is_held = x >= in.x && x < in.x + in.width;
                picked[i] = exists && is_held ? image[(i64)y * in.pitch + x] : outside;
            }
            EACH_LANE(i) samples[i] = picked[i];
        }
    }
    STORE_LANES(Samples, AT(out, strip.plane, strip.x, strip.y), samples);
}
