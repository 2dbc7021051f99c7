// The bilateral filter for any radius, type and colour.

#define BLOCK_COLUMNS BLOCK_ROWS
#include "ops/smoothing/bilateral_tile.cl"

// The taps of the block that starts at `first`. All blocks but the last have an even number.
INLINE Span block_from(int first, int radius) {
    const Span taps = {first, radius - first < BLOCK_ROWS ? radius + 1 : first + BLOCK_ROWS - 1};
    return taps;
}

RESIDENT_KERNEL(RESIDENT_GROUPS) bilateral(INPUT(Sample, in), OUTPUT(Sample, out), const Window window) {
    LOCAL_ARRAY Reals vectors[COLOURS * TILE_SIZE / LANES];
    __local Real* tile = (__local Real*)vectors;
    LOCAL_ARRAY Real spatial[BLOCK_COLUMNS * SPATIAL_PITCH];
    const Strip strip = own_strip(out, ROWS);
    const Span own_rows = {0, strip.rows};
    const int x = get_local_id(0) * LANES, y = get_local_id(1) * ROWS;
    const int group_rows = min(GROUP_Y * ROWS, out.height - (strip.y - y));
    const __global Sample* corner = AT(in, strip.plane, strip.x - x, strip.y - y);
    const __global Sample* from = corner + y * in.pitch + x;

    Pixels centres[ROWS];
    Sums totals[ROWS];
    load_strip(from, in, own_rows, centres);
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        EACH_COLOUR(c) centres[row].colour[c] = scaled(centres[row].colour[c], window.scale);
        totals[row] = no_sums();
    }
    const int radius_x = window.radius_x, radius_y = window.radius_y;
    for (Span ys = block_from(-radius_y, radius_y); ys.begin <= radius_y; ys = block_from(ys.end, radius_y)) {
        for (Span xs = block_from(-radius_x, radius_x); xs.begin <= radius_x;
             xs = block_from(xs.end, radius_x)) {
            const int width = xs.end - xs.begin, height = ys.end - ys.begin;
            const Span tile_rows = {0, group_rows + height - 1};
            group_barrier();
            fill_tile(tile, corner + ys.begin * in.pitch + xs.begin, in, tile_rows, width, window.scale);
            fill_spatial(spatial, window, xs.begin, ys.begin, width);
            group_barrier();
            Sums sums[ROWS];
            UNROLL
            for (int row = 0; row < ROWS; ++row) sums[row] = SUMS_IN_PARTS ? no_sums() : totals[row];
            NO_UNROLL
            for (int i = 0; i < (strip.rows > 0 ? width : 0); ++i) {
                sum_column(tile + y * TILE_PITCH + x + i, spatial + i * SPATIAL_PITCH, height, centres, sums);
            }
            UNROLL
            for (int row = 0; row < ROWS; ++row)
                totals[row] = SUMS_IN_PARTS ? added(totals[row], sums[row]) : sums[row];
        }
    }
    store_strip(from, in, AT(out, strip.plane, strip.x, strip.y), out, own_rows, window, totals);
}
