// The bilateral filter for large grey images on a GPU, with a window of one block. Two pixels give each other
// the same weight, so an item weighs only the neighbours on its right and adds their share to sums in local
// memory. A group walks down a band of columns, of which the first radius_x only serve the others.

#define BLOCK_COLUMNS (BLOCK_ROWS / 2 + 1)
#include "ops/smoothing/bilateral_tile.cl"

// The Sums of one grey pixel, in a form that loads at once.
DECLARE_VECTOR(Share, f32, 2);

// The part of a column that an item is working on, held in registers.
typedef struct {
    Real values[TILE_ROWS];
    Share shares[TILE_ROWS];
} Neighbours;

INLINE void fetch(Neighbours* neighbours, const __local Real* column, const __local Share* shares, int row) {
    neighbours->values[row] = column[row * TILE_PITCH];
    neighbours->shares[row] = shares[row * TILE_PITCH];
}

INLINE void weigh_pairs(Neighbours* neighbours, int step, Real spatial, const Pixels* centres, Sums* sums) {
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        const Reals difference = neighbours->values[row + step] - centres[row].colour[0];
        const Reals weight = exp2_lanes(spatial - difference * difference);
        sums[row].weight += weight;
        sums[row].change[0] += weight * difference;
        neighbours->shares[row + step][0] += weight[0];
        neighbours->shares[row + step][1] -= weight[0] * difference[0];
    }
}

// As sum_column(), and also adds to the column's shares. `height` is odd, so steps come in twos after the
// first.
INLINE void sum_pairs(const __local Real* column, __local Share* shares, const __local Real* spatial,
                      int height, const Pixels* centres, Sums* sums) {
    Neighbours neighbours;
    UNROLL
    for (int row = 0; row < ROWS; ++row) fetch(&neighbours, column, shares, row);
    weigh_pairs(&neighbours, 0, spatial[0], centres, sums);
    UNROLL
    for (int step = 1; step < TILE_ROWS; step += 2) {
        if (step < BLOCK_ROWS && step < height) {
            UNROLL
            for (int i = step; i < step + 2; ++i) {
                fetch(&neighbours, column, shares, i + ROWS - 1);
                weigh_pairs(&neighbours, i, spatial[i], centres, sums);
            }
        }
        if (step < height + ROWS - 1) {
            shares[(step - 1) * TILE_PITCH] = neighbours.shares[step - 1];
            shares[step * TILE_PITCH] = neighbours.shares[step];
        }
    }
}

// Adds an item's own sums to its column's shares, from row `own_row` on. Then takes off the first ROWS, which
// are complete, and moves the others up.
INLINE void advance_shares(__local Share* shares, int own_row, Sums* sums) {
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        Share own;
        own[0] = sums[row].weight[0];
        own[1] = sums[row].change[0][0];
        shares[(own_row + row) * TILE_PITCH] += own;
    }
    UNROLL
    for (int row = 0; row < TILE_ROWS; ++row) {
        const Share share = shares[row * TILE_PITCH];
        if (row < ROWS) {
            sums[row].weight = (Reals)share[0];
            sums[row].change[0] = (Reals)share[1];
        } else {
            shares[(row - ROWS) * TILE_PITCH] = share;
        }
        if (row >= TILE_ROWS - ROWS) shares[row * TILE_PITCH] = (Share)0.0f;
    }
}

RESIDENT_KERNEL(4)
bilateral_pairs(INPUT(Sample, in), OUTPUT(Sample, out), const Window window, int group_rows) {
    LOCAL_ARRAY Real tile[TILE_SIZE];
    LOCAL_ARRAY Share shares[TILE_SIZE];
    LOCAL_ARRAY Real spatial[BLOCK_COLUMNS * SPATIAL_PITCH];
    const int radius_x = window.radius_x, radius_y = window.radius_y, height = 2 * radius_y + 1;
    const int x = get_local_id(0), left = get_group_id(0) * (GROUP_X - radius_x) - radius_x;
    const int top = get_group_id(1) * group_rows, rows = min(group_rows, out.height - top);
    const bool has_output = x >= radius_x && left + x < out.width;
    const __global Sample* corner = AT(in, get_group_id(2), left, top);
    __global Sample* to = AT(out, get_group_id(2), left + x, top);

    fill_spatial(spatial, window, 0, -radius_y, radius_x + 1);
    for (int i = x; i < TILE_SIZE; i += GROUP_X) shares[i] = (Share)0.0f;
    // `y` is the tile's first row. The items' own pixels lie radius_y below it.
    NO_UNROLL
    for (int y = -2 * radius_y; y < rows; y += ROWS) {
        const Span tile_rows = {-radius_y - y, min(rows + radius_y - y, ROWS + height - 1)};
        fill_tile(tile, corner + (i64)y * in.pitch, in, tile_rows, radius_x + 1, window.scale);
        group_barrier();
        Pixels centres[ROWS];
        Sums sums[ROWS];
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            centres[row].colour[0] = (Reals)tile[(radius_y + row) * TILE_PITCH + x];
            sums[row] = no_sums();
        }
        sum_column(tile + x, spatial, height, centres, sums);
        NO_UNROLL
        for (int dx = 1; dx <= radius_x; ++dx) {
            sum_pairs(tile + x + dx, shares + x + dx, spatial + dx * SPATIAL_PITCH, height, centres, sums);
            group_barrier();
        }
        advance_shares(shares + x, radius_y, sums);
        const Span complete = {-y, has_output ? rows - y : -y};
        store_strip(corner + (i64)y * in.pitch + x, in, to + (i64)y * out.pitch, out, complete, window, sums);
    }
}
