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
    Sums sums = {0};
    NO_UNROLL
    for (int dx = -search.radius_x; dx <= search.radius_x; dx += LANES) {
        Points limits;
        EACH_LANE(i) LANE(limits, i) = LANES == 1 || dx + i <= search.radius_x ? limit : (Point)-1;
        Column column = empty_column();
        const __global Point* at = centre + dx - search.radius_y * points.pitch;
        for (int tag = TAG(-search.radius_y); tag <= TAG(search.radius_y); tag += 1 << COUNT_BITS) {
            Points point[PLANES];
            EACH(p, PLANES) point[p] = *(const __global Points*)(at + p * points.channel_stride);
            add_point(&column, point, mode, limits, tag);
            at += points.pitch;
        }
        add_column(&sums, &column, mode, dx);
    }
    return sums;
}

#define TILE_SIZE (TILE_COLUMNS * TILE_ROWS)

// Adds the next `length` points down a column.
INLINE void add_run(Column* column, const __local Point** at, int* tag, const Mode* mode, Point limit,
                    int length) {
    EACH(i, length) {
        Points point[PLANES];
        EACH(p, PLANES) point[p] = (*at)[p * TILE_SIZE + i * TILE_COLUMNS];
        add_point(column, point, mode, limit, *tag + (i << COUNT_BITS));
    }
    *at += length * TILE_COLUMNS;
    *tag += length << COUNT_BITS;
}

INLINE Sums sum_window_in_tile(const __local Point* centre, const Search search, const Mode* mode,
                               Point limit) {
    const int height = 2 * search.radius_y + 1;
    Sums sums = {0};
    NO_UNROLL
    for (int dx = -search.radius_x; dx <= search.radius_x; ++dx) {
        Column column = empty_column();
        const __local Point* at = centre + dx - search.radius_y * TILE_COLUMNS;
        int tag = TAG(-search.radius_y);
        add_run(&column, &at, &tag, mode, limit, 1);
        if (height & 2) add_run(&column, &at, &tag, mode, limit, 2);
        if (height & 4) add_run(&column, &at, &tag, mode, limit, 4);
        NO_UNROLL
        for (int runs = height / 8; runs > 0; --runs) add_run(&column, &at, &tag, mode, limit, 8);
        add_column(&sums, &column, mode, dx);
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

KERNEL mean_shift(INPUT(Sample, in), INPUT(Point, points), OUTPUT(Sample, out), const Search search,
                  Point limit) {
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

    // One loop takes all moves of all of an item's pixels, so that a GPU's lanes need not wait for each
    // other.
    const int end = x < out.width ? min(top + GROUP_Y * ROWS, out.height) : 0;
    Mode mode;
    for (int y = top + get_local_id(1), moves = 0; y < end;) {
        if (moves == 0) mode = mode_at(AT(in, plane, x, y), in.channel_stride, x, y);
        const bool is_in_tile =
            TILE_SIZE > 0 && holds(columns, mode.x, search.radius_x) && holds(rows, mode.y, search.radius_y);
        const Sums sums =
            is_in_tile
                ? sum_window_in_tile(tile + (tile_origin + mode.y * TILE_COLUMNS + mode.x), search, &mode,
                                     limit)
                : sum_window(origin + (i64)mode.y * points.pitch + mode.x, points, search, &mode, limit);
        if (move_mode(&mode, &sums) && ++moves < search.iterations) continue;
        EACH(c, COLOURS) AT(out, plane, x, y)[c * out.channel_stride] = to_sample((Real)mode.colour[c]);
        y += GROUP_Y;
        moves = 0;
    }
}
