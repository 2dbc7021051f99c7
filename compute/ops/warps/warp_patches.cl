// A matrix warp on a CPU, by patches small enough for their input to stay in the first-level cache.

#include "ops/warps/mapping.cl"

KERNEL warp_patches(INPUT(Sample, in), OUTPUT(Sample, out), const Mapping map,
                    const __global Span* restrict spans, const Sample fill) {
    const Box patch = own_patch(out, PATCH_COLUMNS, PATCH_ROWS);
    const __global Sample* image = IMAGE_ORIGIN(in, get_global_id(2));
    for (int y = patch.top; y < patch.bottom; ++y) {
        __global Sample* row = IMAGE_ORIGIN(out, get_global_id(2)) + (i64)y * out.pitch;
        const Span valid = valid_span(spans, y);
        const int begin = clamp(valid.begin, patch.left, patch.right),
                  end = clamp(valid.end, begin, patch.right);
        for (int x = patch.left; x < begin; ++x) row[x] = fill;
        Cursor at = cursor_at(map, begin, y);
        // The processor foresees neither slanting reads nor so many rows at once, so ask for the next
        // patch's.
        for (int x = 0; x < end - begin; x += 8) {
            const Position next = position_of(map, moved(map, at, PATCH_COLUMNS + x, 0));
            __builtin_prefetch(image + (i64)next.y * in.pitch + next.x, 0, 2);
            __builtin_prefetch(row + begin + PATCH_COLUMNS + x, 1, 2);
        }
        for (int x = begin; x < end; ++x, at = moved(map, at, 1, 0))
            row[x] = warped_sample(map, at, image, in);
        for (int x = end; x < patch.right; ++x) row[x] = fill;
    }
}
