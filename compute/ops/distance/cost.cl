// Weighted squared distances, which are whole numbers of the kernel's sample type.

#include "kernels/lanes.cl"
#include "ops/objects/grid.cl"

// More than any true cost, and leaves room to add one.
#define UNREACHED ((Sample)1 << (8 * SAMPLE_BYTES - 2))

INLINE Samples min_lanes(Samples a, Samples b) {
    EACH_LANE(i) a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}
