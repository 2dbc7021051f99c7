// Rank filters of any size, after Weiss's "Fast isotropic median filtering". A group sorts a tile once and
// cuts the order into blocks of 32. Each window then slides down a column with a pivot block and the count of
// its samples in earlier blocks. A step updates the count from the window's upper and lower edges, and moves
// the pivot to the block that holds the wanted rank, which is seldom far.

#include "kernels/lanes.cl"
#include "ops/median/tile_sort.cl"
#include "ops/median/window_members.cl"

// The twin of Tiling: the output pixels of a tile, and how its samples are stored.
typedef struct {
    int width, height, slices, pitch, slice_stride, capacity;
} Tiling;

// For one column of the window, from its centre to the cell above its first and to its last.
typedef struct __attribute__((aligned(8))) {
    int leaving, entering;
} Edges;

// A block's number. It is signed, and also wide enough for what one step adds to a count.
typedef BLOCK_TYPE Block;
#define MISSING_BLOCK ((Block)(~0u >> (33 - 8 * sizeof(Block))))

// LANES adjacent windows slide together.
#if GPU_SHAPED
typedef i32 Count;
#else
typedef Block Count;
#endif
DECLARE_VECTOR(Counts, Count, LANES);
DECLARE_VECTOR(Totals, i32, LANES);

INLINE Counts load_blocks(const __global Block* at) {
#if GPU_SHAPED
    return (Counts)(Count)*at;
#else
    typedef Counts __attribute__((aligned(sizeof(Block)))) UnalignedCounts;
    return *(const __global UnalignedCounts*)at;
#endif
}

// -1 in the lanes whose block comes before the pivot, and 0 in the others.
INLINE Counts precedes(const __global Block* at, Counts pivots) {
    return (load_blocks(at) - pivots) >> (Count)(8 * sizeof(Count) - 1);
}

// What a group has made of its tile.
typedef struct {
    const __global Entry* entries;
    const __global u32* places;
    // The block of each sample, laid out as the tile is.
    const __global Block* blocks;
    const __global Edges* edges;
    const __global u32* widths;
    const __global int* ranks;
    int pitch, slice_stride;
} Ranking;

INLINE Totals count_preceding(const Ranking tile, const Window window, const __global Block* centre,
                              Counts pivots) {
    Totals totals = (Totals)0;
    for (int z = -window.radius_z; z <= window.radius_z; ++z) {
        for (int y = -window.radius_y; y <= window.radius_y; ++y) {
            const __global Block* row = centre + z * tile.slice_stride + y * tile.pitch;
            const int reach = row_width(window, tile.widths, y, z) - 1;
            Counts counts = (Counts)0;
            _Pragma("unroll 8") for (int x = -reach; x <= reach; ++x) counts -= precedes(row + x, pivots);
            totals += CONVERT_VECTOR(Totals, counts);
        }
    }
    return totals;
}

// What count_preceding() gains by the step from the row above.
INLINE Totals gain_by_step(const Ranking tile, int columns, const __global Block* centre, Counts pivots) {
    Counts gains = (Counts)0;
    _Pragma("unroll 8") for (int i = 0; i < columns; ++i) {
        const Edges edges = tile.edges[i];
        gains += precedes(centre + edges.leaving, pivots) - precedes(centre + edges.entering, pivots);
    }
    return CONVERT_VECTOR(Totals, gains);
}

// Any start is right, but the mean block along the window's edges is near the median of slopes and of noise.
INLINE Counts first_pivots(const Ranking tile, int columns, const __global Block* centre) {
    Totals sums = (Totals)0;
    const int step = (columns + 63) / 64;
    int terms = 0;
    for (int i = 0; i < columns; i += step, terms += 2) {
        sums += CONVERT_VECTOR(Totals, load_blocks(centre + tile.edges[i].entering));
        sums += CONVERT_VECTOR(Totals, load_blocks(centre - tile.edges[i].entering));
    }
    return CONVERT_VECTOR(Counts, sums / terms);
}

// The position of the set bit that has `rank` set bits below it.
INLINE int select_bit(u32 bits, u32 rank) {
#if !GPU_SHAPED && defined(__BMI2__)
    return __builtin_ctz(__builtin_ia32_pdep_si(1u << rank, bits));
#else
    int position = 0;
    UNROLL
    for (int step = 16; step > 0; step /= 2) {
        if (popcount(bits << (32 - position - step)) <= rank) position += step;
    }
    return position;
#endif
}

#define LANE(type, vector, lane) ((type*)&(vector))[(u32)(lane) % LANES]

// The search of each lane for the block that holds its answer.
typedef struct {
    // The next block to look at, +1 or -1, and how many of the window's samples still lie before the answer.
    Totals block, direction, to_pass;
    // The window's samples in the last block looked at.
    Totals members;
} Walks;

// Leaves each of the `count` lanes listed one block past its answer. The lanes take turns and drop out of the
// list without a branch, as a CPU could not predict when.
INLINE void walk(const Ranking tile, const Window window, u32 centre, Walks* walks, Totals lanes, int count) {
    while (count > 0) {
        int unfinished = 0;
        for (int i = 0; i < count && i < LANES; ++i) {
            const int lane = LANE(i32, lanes, i), block = LANE(i32, walks->block, lane);
            const u32 members = members_of(tile.places + 32 * block, centre + lane, window, tile.widths);
            const int to_pass = LANE(i32, walks->to_pass, lane) - popcount(members);
            LANE(i32, walks->members, lane) = members;
            LANE(i32, walks->to_pass, lane) = to_pass;
            LANE(i32, walks->block, lane) = block + LANE(i32, walks->direction, lane);
            LANE(i32, lanes, unfinished) = lane;
            unfinished += to_pass >= 0;
        }
        count = unfinished;
    }
}

// Filters `width` columns, from the window around `centre` down.
INLINE void slide(const Ranking tile, const Window window, const __global Block* at, u32 centre, int width,
                  int rows, __global Sample* to, int pitch) {
    const bool skips_nan = SAMPLE_IS_FLOAT && tile.ranks;
    // A pivot must not pass NaN, which is last in the order but never counted.
    Counts pivots = (Counts)0;
    Totals preceding = (Totals)0, present = (Totals)0, ranks = (Totals)window.rank, lanes;
    int count = min(width, LANES);
    EACH_LANE(i) lanes[i] = i;
    if (skips_nan) {
        present = count_preceding(tile, window, at, (Counts)MISSING_BLOCK);
    } else {
        pivots = first_pivots(tile, window.columns, at);
        preceding = count_preceding(tile, window, at, pivots);
    }

    for (int row = 0; row < rows; ++row, at += tile.pitch, to += pitch, centre += PLACE(0, 1, 0)) {
        if (row > 0) preceding += gain_by_step(tile, window.columns, at, pivots);
        if (skips_nan) {
            if (row > 0) present += gain_by_step(tile, window.columns, at, (Counts)MISSING_BLOCK);
            count = 0;
            for (int lane = 0; lane < min(width, LANES); ++lane) {
                LANE(i32, ranks, lane) = tile.ranks[LANE(i32, present, lane)];
                LANE(i32, lanes, count) = lane;
                count += at[lane] != MISSING_BLOCK;
                to[lane] = sample_of(MISSING_KEY);
            }
        }
        const Totals backwards = (ranks - preceding) >> 31;
        Walks walks = {CONVERT_VECTOR(Totals, pivots) + backwards, backwards | 1,
                       (ranks - preceding) ^ backwards, (Totals)0};
        walk(tile, window, centre, &walks, lanes, count);

        for (int i = 0; i < count && i < LANES; ++i) {
            const int lane = LANE(i32, lanes, i), direction = LANE(i32, walks.direction, lane);
            const int block = LANE(i32, walks.block, lane) - direction,
                      passed = LANE(i32, walks.to_pass, lane);
            const u32 members = LANE(i32, walks.members, lane);
            const int within = direction < 0 ? ~passed : passed + popcount(members);
            LANE(Count, pivots, lane) = block;
            LANE(i32, preceding, lane) = LANE(i32, ranks, lane) - within;
            to[lane] = sample_of(tile.entries[32 * block + select_bit(members, within)].key);
        }
    }
}

// Lists a box of samples as entries, and returns the bits in which this work-item's keys differ from the
// first.
INLINE Key list_samples(const __global Sample* corner, const Layout in, int width, int height, int slices,
                        __global Entry* entries) {
    const Key first = key_of(*corner);
    Key differing = 0;
    for (int z = 0; z < slices; ++z) {
        for (int y = get_local_id(0) / ROW_ITEMS; y < height; y += GROUP_SIZE / ROW_ITEMS) {
            const __global Sample* row = corner + z * in.slice_stride + (i64)y * in.pitch;
            for (int x = get_local_id(0) % ROW_ITEMS; x < width; x += ROW_ITEMS) {
                const Entry entry = {key_of(row[x]), PLACE(x, y, z)};
                entries[(z * height + y) * width + x] = entry;
                differing |= entry.key ^ first;
            }
        }
    }
    return differing;
}

// Each group has its own part of `all_entries` and `all_blocks`, and takes tiles in turn. `ranks` is null
// unless there is NaN.
KERNEL select_by_sliding(INPUT(Sample, in), OUTPUT(Sample, out), const Window window, const Tiling tiling,
                         const __global Edges* restrict edges, const __global u32* restrict widths,
                         const __global int* restrict ranks, __global Entry* all_entries,
                         __global Block* all_blocks) {
    LOCAL_ARRAY SortState state;
    __global Entry* entries = all_entries + (i64)get_group_id(0) * 2 * tiling.capacity;
    __global Block* blocks = all_blocks + (i64)get_group_id(0) * tiling.capacity;
    const int across = (out.width - 1) / tiling.width + 1, down = (out.height - 1) / tiling.height + 1;
    const int deep = (out.slices - 1) / tiling.slices + 1, in_stack = across * down * deep;

    for (int index = get_group_id(0); index < in_stack * out.channels * out.frames;
         index += get_num_groups(0)) {
        const int left = index % across * tiling.width, top = index / across % down * tiling.height;
        const int front = index / (across * down) % deep * tiling.slices, stack = index / in_stack;
        const int plane = (stack / out.channels * out.slices + front) * out.channels + stack % out.channels;
        const int width = min(tiling.width, out.width - left), height = min(tiling.height, out.height - top);
        const int slices = min(tiling.slices, out.slices - front);

        const int columns = width + 2 * window.radius_x, rows = height + 2 * window.radius_y;
        const int layers = slices + 2 * window.radius_z, count = columns * rows * layers;
        const __global Sample* corner =
            AT(in, plane, left - window.radius_x, top - window.radius_y) - window.radius_z * in.slice_stride;
        const Key differing = list_samples(corner, in, columns, rows, layers, entries);
        const int side = sort_entries(&state, entries, tiling.capacity, count, differing);

        const __global Entry* sorted = entries + side * tiling.capacity;
        __global u32* places = (__global u32*)(entries + (side ^ 1) * tiling.capacity);
        _Pragma("unroll 4") EACH_OF_GROUP(i, count) {
            const Entry entry = sorted[i];
            places[i] = entry.place;
            blocks[PLACE_Z(entry.place) * tiling.slice_stride + PLACE_Y(entry.place) * tiling.pitch +
                   PLACE_X(entry.place)] =
                SAMPLE_IS_FLOAT && entry.key == MISSING_KEY ? MISSING_BLOCK : i >> 5;
        }
        share_with_group();

        const Ranking tile = {sorted, places, blocks,       edges,
                              widths, ranks,  tiling.pitch, tiling.slice_stride};
        const int strips = (width - 1) / LANES + 1;
        EACH_OF_GROUP(strip, strips * slices) {
            const int x = strip % strips * LANES, z = strip / strips;
            const u32 centre = PLACE(x + window.radius_x, window.radius_y, z + window.radius_z);
            slide(tile, window,
                  blocks + PLACE_Z(centre) * tiling.slice_stride + PLACE_Y(centre) * tiling.pitch +
                      PLACE_X(centre),
                  centre, width - x, height, AT(out, plane, left + x, top) + z * out.slice_stride, out.pitch);
        }
        share_with_group();
    }
}
