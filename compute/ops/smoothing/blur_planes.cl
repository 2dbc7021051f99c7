// Blurs along x and y in one pass over the image.

#define STRIDE_TYPE int
#include "ops/smoothing/blur_lines.cl"

#define ROWS_AT_ONCE (ROWS < 4 ? ROWS : 4)

#if GPU_SHAPED
// Only aligned vectors load in one instruction, so the pair from `vector` on serves LANES taps.
INLINE void add_vector(const __local Reals* centre, int pitch, const __global Real* weights, int radius,
                       int vector, bool is_inside, Reals* left, Reals* sums) {
    Reals right[ROWS_AT_ONCE];
    UNROLL
    for (int row = 0; row < ROWS_AT_ONCE; ++row) {
        right[row] = centre[row * pitch + vector + (is_inside || vector * LANES < radius)];
    }
    EACH_LANE(shift) {
        const int tap = vector * LANES + shift;
        if (!is_inside && (tap < -radius || tap > radius)) continue;
        const Real weight = weights[tap];
        UNROLL
        for (int row = 0; row < ROWS_AT_ONCE; ++row) {
            EACH_LANE(i) {
                const int lane = (i + shift) % LANES;
                sums[row][i] += (i + shift < LANES ? left[row][lane] : right[row][lane]) * weight;
            }
        }
    }
    UNROLL
    for (int row = 0; row < ROWS_AT_ONCE; ++row) left[row] = right[row];
}
#endif

// Blurs ROWS_AT_ONCE rows of a tile along x. `weights` points at the middle one.
INLINE void blur_across(const __local Reals* centre, int pitch, const __global Real* weights, int radius,
                        Reals* sums) {
    UNROLL
    for (int row = 0; row < ROWS_AT_ONCE; ++row) sums[row] = (Reals)(Real)0;
#if GPU_SHAPED
    const int first = -((radius + LANES - 1) / LANES), last = radius / LANES;
    Reals left[ROWS_AT_ONCE];
    UNROLL
    for (int row = 0; row < ROWS_AT_ONCE; ++row) left[row] = centre[row * pitch + first];
    if (first < -last) add_vector(centre, pitch, weights, radius, first, false, left, sums);
    _Pragma("unroll 2") for (int vector = -last; vector < last; ++vector)
        add_vector(centre, pitch, weights, radius, vector, true, left, sums);
    add_vector(centre, pitch, weights, radius, last, false, left, sums);
#else
    typedef Reals __attribute__((aligned(sizeof(Real)))) UnalignedReals;
    for (int tap = -radius; tap <= radius; ++tap) {
        UNROLL
        for (int row = 0; row < ROWS_AT_ONCE; ++row) {
            const __local Real* at = (const __local Real*)(centre + row * pitch) + tap;
            sums[row] += *(const __local UnalignedReals*)at * weights[tap];
        }
    }
#endif
}

// A group's share of the output: `width` columns, with a margin on either side, of `bands` × ROWS rows.
typedef struct {
    int width, margin, bands;
} Tile;

// Blurs down the columns into local memory, and from there along the rows.
RESIDENT_KERNEL(2)
blur_planes(INPUT(Source, in), OUTPUT(Sample, out), const Tile tile, const __global Real* restrict weights_x,
            int radius_x, const __global Real* restrict weights_y, int radius_y) {
    SCRATCH(Reals, blurred);
    const int left = get_group_id(0) * tile.width, top = get_group_id(1) * tile.bands * ROWS;
    const int plane = get_group_id(2), margin = tile.margin / LANES;
    const int vectors = (min(tile.width, out.width - left) + LANES - 1) / LANES, pitch = vectors + 2 * margin;
    const int bands = min(tile.bands, (out.height - top + ROWS - 1) / ROWS);

    for (int task = get_local_id(0); task < bands * pitch; task += GROUP_SIZE) {
        const int row = task / pitch * ROWS, vector = task % pitch;
        Reals sums[ROWS];
        blur_lines(AT(in, plane, left + (vector - margin) * LANES, top + row), in.pitch,
                   min(ROWS, out.height - top - row), weights_y, radius_y, sums);
        UNROLL
        for (int i = 0; i < ROWS; ++i) blurred[(row + i) * pitch + vector] = sums[i];
    }
    group_barrier();
    for (int task = get_local_id(0); task < bands * vectors; task += GROUP_SIZE) {
        const int band = task / vectors, vector = task % vectors;
        NO_UNROLL
        for (int row = band * ROWS; row < (band + 1) * ROWS; row += ROWS_AT_ONCE) {
            Reals sums[ROWS_AT_ONCE];
            blur_across(blurred + row * pitch + margin + vector, pitch, weights_x + radius_x, radius_x, sums);
            __global Sample* to = AT(out, plane, left + vector * LANES, top + row);
            UNROLL
            for (int i = 0; i < ROWS_AT_ONCE; ++i) {
                if (top + row + i < out.height)
                    STORE_LANES(Samples, LINES_AFTER(Sample, to, i, out.pitch), to_samples(sums[i]));
            }
        }
    }
}
