// Blurs along x and y in one pass over the image.

#include "ops/smoothing/blur_lines.cl"

#define ROWS_AT_ONCE (ROWS < 4 ? ROWS : 4)

// Blurs ROWS_AT_ONCE rows of a tile along x. `weights` points at the middle one.
INLINE void blur_across(const __local Reals* centre, int pitch, const __global Real* weights, int radius,
                        Reals* sums) {
    UNROLL
    for (int row = 0; row < ROWS_AT_ONCE; ++row) sums[row] = (Reals)(Real)0;
#if GPU_SHAPED
    // Only aligned vectors load in one instruction, so each pair of them serves LANES taps.
    Reals left[ROWS_AT_ONCE], right[ROWS_AT_ONCE];
    int vector = -((radius + LANES - 1) / LANES);
    UNROLL
    for (int row = 0; row < ROWS_AT_ONCE; ++row) left[row] = centre[row * pitch + vector];
    NO_UNROLL
    for (; vector * LANES <= radius; ++vector) {
        UNROLL
        for (int row = 0; row < ROWS_AT_ONCE; ++row) {
            if (vector * LANES < radius) right[row] = centre[row * pitch + vector + 1];
        }
        EACH_LANE(shift) {
            const int tap = vector * LANES + shift;
            if (tap < -radius || tap > radius) continue;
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
KERNEL blur_planes(INPUT(Source, in), OUTPUT(Sample, out), const Tile tile,
                   const __global Real* restrict weights_x, int radius_x,
                   const __global Real* restrict weights_y, int radius_y) {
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
                    STORE_LANES(Samples, to + (i64)i * out.pitch, to_samples(sums[i]));
            }
        }
    }
}
