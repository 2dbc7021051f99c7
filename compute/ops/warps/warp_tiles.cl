// A matrix warp on a GPU. A group copies the box that its tile reads into local memory, as slanting reads of
// global memory would each touch a dozen cache lines.

#include "kernels/local_copy.cl"
#include "ops/warps/mapping.cl"

#define CHUNK_SAMPLES (16 / SAMPLE_BYTES)

// The taps of positions from (left, top) to (right, bottom). Columns count in chunks.
INLINE Box chunks_of(int left, int top, int right, int bottom) {
    const int shift = SAMPLE_BYTES == 1 ? 4 : SAMPLE_BYTES == 2 ? 3 : SAMPLE_BYTES == 4 ? 2 : 1;
    const Box box = {(left + FIRST_TAP) >> shift, top + FIRST_TAP,
                     ((right + FIRST_TAP + TAPS - 1) >> shift) + 1, bottom + FIRST_TAP + TAPS};
    return box;
}

// The chunks that a tile's taps fall in, which its corners bound. False if it meets the horizon.
INLINE bool find_source(const Mapping map, const Cursor first, Box* source) {
    int left = 0x7fffffff, top = left, right = -left - 1, bottom = right;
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
    // Division may round a position to the pixel before or after.
    const int doubt = IS_PROJECTIVE;
    *source = chunks_of(left - doubt, top - doubt, right + doubt, bottom + doubt);
    return is_bounded;
}

// The twin of Slant. A chunk that lies (x, y) from the position of a tile's middle pixel is read only if both
// |across_x × x + across_y × y| and the same for `down` are at most 1. It spares the box's corners.
typedef struct {
    f32 across_x, across_y, down_x, down_y;
} Slant;

// Copies the part `wanted` of the box. A work-item takes chunks of one column.
INLINE void copy_source(const __global Sample* image, int image_pitch, const Box source, const Box wanted,
                        const Position middle, const Slant slant, __local Chunk* copy, int pitch) {
    const u32 own = get_local_id(1) * GROUP_X + get_local_id(0), per_pitch = (u32)(65536.0f / pitch) + 1;
    const int row = own * per_pitch >> 16, step = GROUP_SIZE * per_pitch >> 16;
    const int x = source.left + own - row * pitch, top = wanted.top + row;
    if (row >= step || x < wanted.left || x >= wanted.right) return;

    const __global Chunk* from = (const __global Chunk*)(image + (i64)top * image_pitch) + x;
    copy += (wanted.top - source.top) * pitch + own;
    const float dx = x * CHUNK_SAMPLES + CHUNK_SAMPLES / 2 - middle.x;
    float dy = top - middle.y;
    for (int y = top; y < wanted.bottom; y += step) {
        if (fabs(slant.across_x * dx + slant.across_y * dy) <= 1 &&
            fabs(slant.down_x * dx + slant.down_y * dy) <= 1)
            start_local_copy(copy, from);
        dy += step;
        copy += step * pitch;
        from += (i64)step * (image_pitch / CHUNK_SAMPLES);
    }
}

// Sets the work-item's pixels of the tile to VALUE, which may use the cursor `at`.
#define SET_OWN_PIXELS(unrolling, rows, VALUE)                                     \
    unrolling for (int down = 0; down < rows; down += GROUP_Y) {                   \
        unrolling for (int across = 0; across < TILE_COLUMNS; across += GROUP_X) { \
            const Cursor at = moved(map, own, across, down);                       \
            to[across] = VALUE;                                                    \
        }                                                                          \
        to += GROUP_Y * out.pitch;                                                 \
    }

#if IS_PROJECTIVE
#define UNROLL_IF_SHORT _Pragma("unroll 2")
#else
#define UNROLL_IF_SHORT UNROLL
#endif

INLINE bool is_valid(const Cursor at, const __global Span* restrict spans, const Layout out) {
    const Span valid = valid_span(spans, at.row);
    return (at.column >= valid.begin) & (at.column < min(valid.end, out.x + out.width));
}

KERNEL warp_tiles(INPUT(Sample, in), OUTPUT(Sample, out), const Mapping map,
                  const __global Span* restrict spans, const Sample fill, const Slant slant) {
    SCRATCH(Chunk, copy);
    const int left = out.x + get_group_id(0) * TILE_COLUMNS, top = out.y + get_group_id(1) * TILE_ROWS;
    const int rows = min(TILE_ROWS, out.y + out.height - top), own_rows = rows - get_local_id(1);
    const Span upper = valid_span(spans, top), lower = valid_span(spans, top + rows - 1);
    const Cursor first = cursor_at(map, left, top), own = moved(map, first, get_local_id(0), get_local_id(1));
    const __global Sample* image = IMAGE_ORIGIN(in, get_group_id(2));
    __global Sample* to = IMAGE_ORIGIN(out, get_group_id(2)) + ((i64)own.row * out.pitch + own.column);

    Box source;
    const bool is_bounded = find_source(map, first, &source);
    // No valid pixel reads what `in` does not hold.
    const Box held =
        chunks_of(in.x - 1, in.y - 1, in.x + in.width - (TAPS > 1), in.y + in.height - (TAPS > 1));
    const Box wanted = {max(source.left, held.left), max(source.top, held.top), min(source.right, held.right),
                        min(source.bottom, held.bottom)};
    // An odd pitch spreads a column over the banks.
    const int pitch = (source.right - source.left) | 1;
    const bool fits = is_bounded && pitch <= GROUP_SIZE / 2 &&
                      (i64)pitch * (source.bottom - source.top) <= SCRATCH_BYTES / 16;
    const Position middle = position_of(map, moved(map, first, TILE_COLUMNS / 2, TILE_ROWS / 2));
    if (fits) copy_source(image, in.pitch, source, wanted, middle, slant, copy, pitch);
    finish_local_copies();
    group_barrier();

    const int origin = (source.top * pitch + source.left) * CHUNK_SAMPLES;
#define FROM_COPY \
    sample_of(sample_local((const __local Sample*)copy, origin, pitch* CHUNK_SAMPLES, position_of(map, at)))
    // The valid area is convex.
    const bool is_all_valid =
        left >= max(upper.begin, lower.begin) && left + TILE_COLUMNS <= min(upper.end, lower.end);
    if (fits && is_all_valid && rows == TILE_ROWS) {
        SET_OWN_PIXELS(UNROLL_IF_SHORT, TILE_ROWS, FROM_COPY)
    } else if (is_bounded && (wanted.left >= wanted.right || wanted.top >= wanted.bottom)) {
        SET_OWN_PIXELS(, own_rows, fill)
    } else if (fits) {
        SET_OWN_PIXELS(NO_UNROLL, own_rows, is_valid(at, spans, out) ? FROM_COPY : fill)
    } else {
        SET_OWN_PIXELS(NO_UNROLL, own_rows,
                       is_valid(at, spans, out) ? warped_sample(map, at, image, in) : fill)
    }
}
