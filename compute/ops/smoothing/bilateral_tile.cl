// A window is taken in blocks of taps. For each block a group puts the pixels that it needs, scaled, in a
// tile of local memory.

#include "ops/smoothing/bilateral_taps.cl"

#define BLOCK_ROWS 17
#define TILE_PITCH (GROUP_X * LANES + BLOCK_COLUMNS - 1)
#define TILE_ROWS (GROUP_Y * ROWS + BLOCK_ROWS - 1)
#define TILE_SIZE (TILE_PITCH * TILE_ROWS)
// A block's spatial exponents lie column by column, each aligned for wide loads.
#define SPATIAL_PITCH 20

// A GPU has one lane, so any column is aligned.
typedef Reals __attribute__((aligned(sizeof(Real)))) UnalignedReals;

// For the block of `width` columns whose first tap is at dx, dy.
INLINE void fill_spatial(__local Real* spatial, const Window window, int dx, int dy, int width) {
    NO_UNROLL
    for (u32 i = get_local_id(1) * GROUP_X + get_local_id(0); i < width * SPATIAL_PITCH; i += GROUP_SIZE) {
        spatial[i] = spatial_exponent(window, dx + i / SPATIAL_PITCH, dy + i % SPATIAL_PITCH);
    }
}

// For a block of `width` columns. `corner` is the tile's first pixel, and only its `rows` are read.
INLINE void fill_tile(__local Real* tile, const __global Sample* corner, const Layout in, Span rows,
                      int width, Real scale) {
    const int y = get_local_id(1);
    NO_UNROLL
    for (int x = get_local_id(0) * LANES; x < GROUP_X * LANES + width - 1; x += GROUP_X * LANES) {
        EACH_COLOUR(c) {
            const __global Sample* from = corner + c * in.channel_stride + y * in.pitch + x;
            // All loads are under way before the first is needed.
            Samples samples[TILE_ROWS / GROUP_Y];
            UNROLL
            for (int row = 0; row < TILE_ROWS; row += GROUP_Y) {
                samples[row / GROUP_Y] = is_within(y + row, rows)
                                             ? load_shifted(LINES_AFTER(Sample, from, row, in.pitch), 0)
                                             : (Samples)(Sample)0;
            }
            UNROLL
            for (int row = 0; row < TILE_ROWS; row += GROUP_Y) {
                *(__local Reals*)(tile + c * TILE_SIZE + (y + row) * TILE_PITCH + x) =
                    to_reals(samples[row / GROUP_Y]) * scale;
            }
        }
    }
}

// Slides an item's pixels down one column of a block together, so that each load serves them all. `height` is
// odd, or one less than BLOCK_ROWS.
INLINE void sum_column(const __local Real* column, const __local Real* spatial, int height,
                       const Pixels* centres, Sums* sums) {
    UNROLL
    for (int step = 0; step < BLOCK_ROWS; ++step) {
        if ((step % 2 == 1 || step == BLOCK_ROWS - 1) && step >= height) break;
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            Pixels neighbours;
            EACH_COLOUR(c) {
                const __local Real* at = column + c * TILE_SIZE + (row + step) * TILE_PITCH;
                neighbours.colour[c] = *(const __local UnalignedReals*)at;
            }
            add_tap(&sums[row], centres[row], neighbours, spatial[step], row % 8 == 3);
        }
    }
}
