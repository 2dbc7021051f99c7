// Weighted sums over a box of the input, with the weights of each axis from a table.

#include "ops/warps/sampler.cl"

// The twin of Reach: the `count` pixels from `first` on, whose weights start at index `weights`.
typedef struct __attribute__((aligned(16))) {
    int first, count, weights, unused;
} Reach;

// A row's sum is cut into pieces of this many taps, which are added with their rounding errors carried over.
#define PIECE 64

INLINE Value weighted_sum(const __global Sample* first, const Layout in, const Reach across, const Reach down,
                          const Reach deep, const __global Real* restrict weights) {
#if TAPS == 1
    return *first;
#else
    Real sum = 0, lost = 0;
    NO_UNROLL
    for (int z = 0; z < deep.count; ++z) {
        NO_UNROLL
        for (int y = 0; y < down.count; ++y) {
            const __global Sample* row = first + (z * in.slice_stride + (i64)y * in.pitch);
            const Real weight = weights[deep.weights + z] * weights[down.weights + y];
            NO_UNROLL
            for (int x = 0; x < across.count;) {
                Real piece = 0;
                NO_UNROLL
                for (const int end = min(x + PIECE, across.count); x < end; ++x)
                    piece += weights[across.weights + x] * value_of(row[x]);
                const Real term = weight * piece + lost, next = sum + term;
                lost = isfinite(next) ? term - (next - sum) : 0;
                sum = next;
            }
        }
    }
    return sum;
#endif
}

// The first slices are those of the two regions in their images.
KERNEL resize(INPUT(Sample, in), int in_slice, OUTPUT(Sample, out), int out_slice,
              const __global Reach* restrict columns, const __global Reach* restrict rows,
              const __global Reach* restrict slices, const __global Real* restrict weights) {
    const Box patch = own_patch(out, PATCH_COLUMNS, PATCH_ROWS);
    const u32 plane = get_global_id(2), stack = plane / out.channels;
    const Reach deep = slices[out_slice + stack % out.slices];
    const __global Sample* image = IMAGE_ORIGIN(in, 0) + plane % out.channels * in.channel_stride +
                                   (deep.first - in_slice) * in.slice_stride +
                                   stack / out.slices * in.frame_stride;
    __global Sample* to = IMAGE_ORIGIN(out, plane);
    for (int y = patch.top; y < patch.bottom; ++y) {
        const Reach down = rows[y];
        for (int x = patch.left; x < patch.right; ++x) {
            const Reach across = columns[x];
            to[(i64)y * out.pitch + x] = sample_of(weighted_sum(
                image + ((i64)down.first * in.pitch + across.first), in, across, down, deep, weights));
        }
    }
}
