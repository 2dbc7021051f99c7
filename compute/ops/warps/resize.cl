// Weighted sums over a box of the input, with the weights of each axis from a table. A group sums down whole
// vectors into ROWS lines of local memory, and then along those.

#include "kernels/lanes.cl"
#include "ops/warps/sampler.cl"

#define EACH_ROW(row) \
    UNROLL            \
    for (int row = 0; row < ROWS; ++row)

DECLARE_VECTOR(Values, Value, LANES);

// The twin of Reach: the `count` pixels from `first` on, whose weights start at index `weights`.
typedef struct __attribute__((aligned(16))) {
    int first, count, weights, unused;
} Reach;

// Long sums are made of pieces this long, which keeps their rounding errors small.
#define PIECE 128

#define LINE_VECTORS (LINE_COLUMNS / LANES)

// Sets a vector of each line. `column` is in the first of the slices, and in the image's row 0.
INLINE void sum_down(const __global Sample* column, const Layout in, const Reach* down, const Reach deep,
                     const __global Real* restrict weights, __local Values* sums) {
#if TAPS == 1
    EACH_ROW(row) sums[row * LINE_VECTORS] = load_shifted(column + (i64)down[row].first * in.pitch, 0);
#else
    int longest = 0;
    EACH_ROW(row) longest = max(longest, down[row].count);
    NO_UNROLL
    for (int z = 0; z < deep.count; ++z, column += in.slice_stride) {
        const Real depth_weight = weights[deep.weights + z];
        NO_UNROLL
        for (int y = 0; y < longest;) {
            const bool is_first = z == 0 && y == 0;
            Reals pieces[ROWS];
            EACH_ROW(row) pieces[row] = (Reals)0;
            NO_UNROLL
            for (const int end = min(y + PIECE, longest); y < end; ++y) {
                // Every row loads, so that the waits overlap.
                EACH_ROW(row) {
                    const int tap = min(y, down[row].count - 1);
                    const Reals samples = load_reals(column + (i64)(down[row].first + tap) * in.pitch, 0);
                    const Real weight = tap == y ? depth_weight * weights[down[row].weights + tap] : 0;
                    // Even without weight, an infinity would make NaN.
                    if (!SAMPLE_IS_FLOAT || tap == y) pieces[row] += weight * samples;
                }
            }
            if (!is_first) EACH_ROW(row) pieces[row] += sums[row * LINE_VECTORS];
            EACH_ROW(row) sums[row * LINE_VECTORS] = pieces[row];
        }
    }
#endif
}

// Adds `count` taps of each line.
INLINE void sum_along(const __local Value* taps, const __global Real* restrict weights, int count,
                      Value* sums) {
#if TAPS == 1
    EACH_ROW(row) sums[row] = taps[row * LINE_COLUMNS];
#else
    NO_UNROLL
    for (int x = 0; x < count;) {
        Real pieces[ROWS];
        EACH_ROW(row) pieces[row] = weights[x] * taps[row * LINE_COLUMNS + x];
        const int end = min(x + PIECE, count);
        NO_UNROLL
        for (++x; x < end; ++x) EACH_ROW(row) pieces[row] += weights[x] * taps[row * LINE_COLUMNS + x];
        EACH_ROW(row) sums[row] += pieces[row];
    }
#endif
}

// The slices are the first of the two regions in their images. A group makes `tile_columns` columns, whose
// taps fit a line, or else a single column from several lines in turn.
RESIDENT_KERNEL(12)
resize(INPUT(Sample, in), int in_slice, OUTPUT(Sample, out), int out_slice, int tile_columns,
       const __global Reach* restrict columns, const __global Reach* restrict rows,
       const __global Reach* restrict slices, const __global Real* restrict weights) {
    LOCAL_ARRAY Values lines[ROWS * LINE_VECTORS] __attribute__((aligned(sizeof(Values))));
    const int left = out.x + get_group_id(0) * tile_columns,
              right = min(left + tile_columns, out.x + out.width);
    const int top = out.y + get_group_id(1) * ROWS, bottom = out.y + out.height;
    const u32 plane = get_group_id(2), stack = plane / out.channels;
    const Reach deep = slices[out_slice + stack % out.slices];
    const __global Sample* image = IMAGE_ORIGIN(in, 0) + plane % out.channels * in.channel_stride +
                                   (deep.first - in_slice) * in.slice_stride +
                                   stack / out.slices * in.frame_stride;
    __global Sample* to = IMAGE_ORIGIN(out, plane) + (i64)top * out.pitch;
    Reach down[ROWS];
    EACH_ROW(row) down[row] = rows[min(top + row, bottom - 1)];

    // A column that falls on one of the input has fewer taps than its neighbours, hence the spare ones.
    const int end = columns[right - 1].first + columns[right - 1].count + 1;
    Value sums[ROWS];
    for (int start = max(columns[left].first - 1, 0) & -LANES; start < end; start += LINE_COLUMNS) {
        for (int i = get_local_id(0); i * LANES < min(LINE_COLUMNS, end - start); i += GROUP_X) {
            sum_down(image + start + i * LANES, in, down, deep, weights, lines + i);
        }
        group_barrier();
        for (int x = left + get_local_id(0); x < right; x += GROUP_X) {
            const Reach across = columns[x];
            const int first = max(across.first, start),
                      count = min(across.first + across.count, start + LINE_COLUMNS) - first;
            if (count <= 0) continue;
            if (first == across.first) EACH_ROW(row) sums[row] = 0;
            sum_along((const __local Value*)lines + first - start,
                      weights + across.weights + first - across.first, count, sums);
            EACH_ROW(row) {
                if (top + row < bottom) to[row * out.pitch + x] = sample_of(sums[row]);
            }
        }
        group_barrier();
    }
}
