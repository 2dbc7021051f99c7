// A matrix warp on a GPU. A group copies the box that its tile reads into local memory, as slanting reads of
// global memory would each touch a dozen cache lines.

#include "ops/warps/mapping.cl"

#define CHUNK_SAMPLES (16 / SAMPLE_BYTES)
#define CHUNKS (SCRATCH_BYTES / 16)
DECLARE_VECTOR(Chunk, u32, 4);

// Columns count in chunks.
INLINE Box chunks_of(int left, int top, int right, int bottom) {
    const int shift = SAMPLE_BYTES == 1 ? 4 : SAMPLE_BYTES == 2 ? 3 : SAMPLE_BYTES == 4 ? 2 : 1;
    const Box box = {(left + FIRST_TAP) >> shift, top + FIRST_TAP,
                     ((right + FIRST_TAP + TAPS - 1) >> shift) + 1, bottom + FIRST_TAP + TAPS};
    return box;
}

// The chunks that a tile's taps fall in, which its corners bound. False if it meets the horizon.
INLINE bool find_source(const Mapping map, const Cursor first, Box* source) {
    int left = 0x7fffffff, top = left, right = -left, bottom = -left;
    bool is_bounded = true;
    UNROLL
    for (int corner = 0; corner < 4; ++corner) {
        const Cursor at = moved(map, first, corner % 2 * (TILE_COLUMNS - 1), corner / 2 * (TILE_ROWS - 1));
        const Position position = position_of(map, at);
        is_bounded &= has_position(map, at);
        left = min(left, position.x);
        top = min(top, position.y);
        right = max(right, position.x);
        bottom = max(bottom, position.y);
    }
    *source = chunks_of(left, top, right, bottom);
    return is_bounded;
}

// Leaves out what `in` does not hold, which no valid pixel reads.
INLINE void copy_source(const __global Sample* image, const Layout in, const Box source, int pitch,
                        __local Chunk* copy) {
    const Box held =
        chunks_of(in.x - 1, in.y - 1, in.x + in.width - (TAPS > 1), in.y + in.height - (TAPS > 1));
    const int left = max(source.left, held.left), right = min(source.right, held.right);
    const int top = max(source.top, held.top), bottom = min(source.bottom, held.bottom);
    const int own = get_local_id(1) * GROUP_X + get_local_id(0);
    const u32 per_pitch = (1 << 20) / pitch + 1;

    // All loads come before any store, so that their waits overlap.
    Chunk chunks[CHUNKS / GROUP_SIZE];
    bool is_wanted[CHUNKS / GROUP_SIZE];
    UNROLL
    for (int i = 0; i < CHUNKS / GROUP_SIZE; ++i) {
        const int index = own + i * GROUP_SIZE, row = index * per_pitch >> 20;
        const int x = source.left + index - row * pitch, y = source.top + row;
        is_wanted[i] = x >= left && x < right && y >= top && y < bottom;
        if (is_wanted[i]) chunks[i] = ((const __global Chunk*)(image + (i64)y * in.pitch))[x];
    }
    UNROLL
    for (int i = 0; i < CHUNKS / GROUP_SIZE; ++i) {
        if (is_wanted[i]) copy[own + i * GROUP_SIZE] = chunks[i];
    }
}

// Sets the work-item's pixels of the tile to SAMPLE(cursor) where they are valid.
#define WARP_OWN_PIXELS(unrolling, SAMPLE)                                                             \
    unrolling for (int down = 0; down < TILE_ROWS; down += GROUP_Y) {                                  \
        if (own.row + down >= out.y + out.height) break;                                               \
        const Span valid = valid_span(spans, own.row + down);                                          \
        unrolling for (int across = 0; across < TILE_COLUMNS; across += GROUP_X) {                     \
            const Cursor at = moved(map, own, across, down);                                           \
            to[(i64)down * out.pitch + across] =                                                       \
                at.column >= valid.begin && at.column < min(valid.end, out.x + out.width) ? SAMPLE(at) \
                                                                                          : fill;      \
        }                                                                                              \
    }

KERNEL warp_tiles(INPUT(Sample, in), OUTPUT(Sample, out), const Mapping map,
                  const __global Span* restrict spans, const Sample fill) {
    SCRATCH(Chunk, copy);
    const int left = out.x + get_group_id(0) * TILE_COLUMNS, top = out.y + get_group_id(1) * TILE_ROWS;
    const Cursor first = cursor_at(map, left, top), own = moved(map, first, get_local_id(0), get_local_id(1));
    const __global Sample* image = IMAGE_ORIGIN(in, get_group_id(2));
    __global Sample* to = IMAGE_ORIGIN(out, get_group_id(2)) + ((i64)own.row * out.pitch + own.column);

    Box source;
    const bool is_bounded = find_source(map, first, &source);
    // An odd pitch spreads a column over the banks.
    const int pitch = (source.right - source.left) | 1;
    const bool fits = is_bounded && pitch < 256 && (i64)pitch * (source.bottom - source.top) <= CHUNKS;
    if (fits) copy_source(image, in, source, pitch, copy);
    group_barrier();

    if (!fits) {
#define FROM_IMAGE(at) warped_sample(map, at, image, in)
        WARP_OWN_PIXELS(NO_UNROLL, FROM_IMAGE)
        return;
    }
    const int origin = (source.top * pitch + source.left) * CHUNK_SAMPLES;
#define FROM_COPY(at) \
    sample_of(sample_local((const __local Sample*)copy, origin, pitch* CHUNK_SAMPLES, position_of(map, at)))
    const int bottom = top + TILE_ROWS - 1;
    const Span upper = valid_span(spans, top), lower = valid_span(spans, min(bottom, out.y + out.height - 1));
    // The valid area is convex.
    const bool is_all_valid = bottom < out.y + out.height && left >= max(upper.begin, lower.begin) &&
                              left + TILE_COLUMNS <= min(upper.end, lower.end);
    if (!is_all_valid) {
        WARP_OWN_PIXELS(NO_UNROLL, FROM_COPY)
        return;
    }
    UNROLL
    for (int down = 0; down < TILE_ROWS; down += GROUP_Y) {
        UNROLL
        for (int across = 0; across < TILE_COLUMNS; across += GROUP_X)
            to[(i64)down * out.pitch + across] = FROM_COPY(moved(map, own, across, down));
    }
}
