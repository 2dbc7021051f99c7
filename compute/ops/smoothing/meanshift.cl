// Mean shift at any radius. A GPU's work-group keeps the points around its pixels in local memory, and goes
// to global memory only for the windows that have drifted out of them.

#include "ops/smoothing/meanshift_points.cl"

// `x` and `y` bound the points that exist.
typedef struct {
    int radius_x, radius_y, iterations;
    Span x, y;
} Search;

// `centre` is the point at the mode's position.
INLINE Sums sum_window(const __global Point* centre, const Layout points, const Search search,
                       const Mode* mode, Point limit) {
    Tags lanes;
    EACH_LANE(i) LANE(lanes, i) = i;
    Sums sums = {0};
    NO_UNROLL
    for (int dx = -search.radius_x; dx <= search.radius_x; dx += LANES) {
        // No distance is within the limit of a lane beyond the window.
        Points limits = (Points)limit;
        if (LANES > 1) ADD_WHERE(lanes + dx > search.radius_x, limits, (Point)NAN);
        Column column = empty_column();
        const __global Point* at = centre + dx - search.radius_y * points.pitch;
        for (int tag = TAG(0); tag <= TAG(2 * search.radius_y); tag += 1 << COUNT_BITS) {
            Points point[PLANES];
            EACH(p, PLANES) point[p] = *(const __global Points*)(at + p * points.channel_stride);
            add_point(&column, point, mode, limits, tag);
            at = LINES_AFTER(Point, at, 1, points.pitch);
        }
        add_column(&sums, &column, lanes + dx);
    }
    sums.y -= sums.count * search.radius_y;
    return sums;
}

#define TILE_SIZE (TILE_COLUMNS * TILE_ROWS)

#define BLOCK_ROWS 16

// Adds `rows` rows of a window from row `top` on, going round its columns from `dx`. `rows` is a constant,
// which NVIDIA's OpenCL learns too late to unroll a loop by it.
INLINE void add_block(Sums* sums, const __local Point* centre, int radius_x, int dx, int top, int rows,
                      const Mode* mode, Point limit) {
    const int count_before = sums->count;
    NO_UNROLL
    for (int left = 2 * radius_x; left >= 0; --left, dx = dx == radius_x ? -radius_x : dx + 1) {
        Column column = empty_column();
        EACH(row, BLOCK_ROWS) {
            if (row >= rows) continue;
            Points point[PLANES];
            EACH(p, PLANES) point[p] = (centre + top * TILE_COLUMNS + dx)[p * TILE_SIZE + row * TILE_COLUMNS];
            add_point(&column, point, mode, limit, TAG(row));
        }
        add_column(sums, &column, (Tags)dx);
    }
    sums->y += (sums->count - count_before) * top;
}

// Starting `drift` columns back keeps neighbouring items on different banks for most of the way round.
INLINE Sums sum_window_in_tile(const __local Point* centre, const Search search, const Mode* mode,
                               Point limit, int drift) {
    const int radius = search.radius_x;
    int dx = -radius - drift;
    while (dx < -radius) dx += 2 * radius + 1;
    while (dx > radius) dx -= 2 * radius + 1;
    Sums sums = {0};
    int top = -search.radius_y;
    NO_UNROLL
    for (; top + BLOCK_ROWS <= search.radius_y; top += BLOCK_ROWS) {
        add_block(&sums, centre, radius, dx, top, BLOCK_ROWS, mode, limit);
    }
    // An odd number of rows is left, and each has its own unrolled code.
    EACH(i, BLOCK_ROWS / 2) {
        if (top + 2 * i == search.radius_y) add_block(&sums, centre, radius, dx, top, 2 * i + 1, mode, limit);
    }
    return sums;
}

// The part of `all` that is within `reach` of a group's pixels and fits the tile.
INLINE Span tile_span(int first, int count, int reach, int tile_size, Span all) {
    const int margin = min(reach, (tile_size - count) / 2);
    const Span span = {max(first - margin, all.begin), min(first + count + margin, all.end)};
    return span;
}

INLINE bool holds(Span span, int centre, int radius) {
    return centre - radius >= span.begin && centre + radius < span.end;
}

INLINE Mode mode_at(const __global Sample* at, i64 channel_stride, int x, int y) {
    Mode mode = {x, y};
    EACH(c, COLOURS) mode.colour[c] = at[c * channel_stride];
    return mode;
}

INLINE void store_mode(__global Sample* at, i64 channel_stride, const Mode* mode) {
    EACH(c, COLOURS)
    at[c * channel_stride] = SAMPLE_BYTES <= 2 ? (Sample)mode->colour[c] : to_sample(mode->colour[c]);
}

RESIDENT_KERNEL(4)
mean_shift(INPUT(Sample, in), INPUT(Point, points), OUTPUT(Sample, out), const Search search, Point limit) {
    const int plane = get_global_id(2), x = get_global_id(0), top = get_group_id(1) * GROUP_Y * ROWS;
    const __global Point* origin = AT(points, plane, 0, 0);

    LOCAL_ARRAY Point tile[TILE_SIZE > 0 ? PLANES * TILE_SIZE : 1];
    const Span columns = tile_span(get_group_id(0) * GROUP_X, GROUP_X, search.radius_x * search.iterations,
                                   TILE_COLUMNS, search.x);
    const Span rows =
        tile_span(top, GROUP_Y * ROWS, search.radius_y * search.iterations, TILE_ROWS, search.y);
    const int tile_origin = -rows.begin * TILE_COLUMNS - columns.begin;
    if (TILE_SIZE > 0) {
        for (int row = rows.begin + (int)get_local_id(1); row < rows.end; row += GROUP_Y) {
            for (int column = columns.begin + (int)get_local_id(0); column < columns.end; column += GROUP_X) {
                EACH(p, PLANES) {
                    tile[p * TILE_SIZE + tile_origin + row * TILE_COLUMNS + column] =
                        origin[p * points.channel_stride + (i64)row * points.pitch + column];
                }
            }
        }
        group_barrier();
    }

    if (x >= out.width) return;
    const __global Sample* from = AT(in, plane, x, 0);
    __global Sample* to = AT(out, plane, x, 0);
    NO_UNROLL
    for (int y = top + get_local_id(1); y < min(top + GROUP_Y * ROWS, out.height); y += GROUP_Y) {
        Mode mode = mode_at(LINES_AFTER(Sample, from, y, in.pitch), in.channel_stride, x, y);
        NO_UNROLL
        for (int moves = 0; moves < search.iterations; ++moves) {
            Sums sums;
            if (TILE_SIZE > 0 && holds(columns, mode.x, search.radius_x) &&
                holds(rows, mode.y, search.radius_y)) {
                const int centre = tile_origin + mode.y * TILE_COLUMNS + mode.x;
                sums = sum_window_in_tile(tile + centre, search, &mode, limit, mode.x - x);
            } else {
                sums = sum_window(origin + (i64)mode.y * points.pitch + mode.x, points, search, &mode, limit);
            }
            if (!move_mode(&mode, &sums)) break;
        }
        store_mode(LINES_AFTER(Sample, to, y, out.pitch), out.channel_stride, &mode);
    }
}
