// Runs a generated selection network for ROWS rows of a small window. See selection_network.hpp.

#include "kernels/ordered_lanes.cl"

// NVIDIA's multipliers idle while its min/max units are the bottleneck, so they take over two in three:
// the greater of two is their sum less the lesser, also for the bits of floats and of packed pairs. The
// factors are arguments, or the compiler would turn the products into additions for the busy unit.
INLINE Ordered greater_of(Ordered a, Ordered b, Ordered lesser, int exchange, u32 one, u32 minus_one) {
#if PTX_ARCHITECTURE >= 70 && SAMPLE_BYTES <= 4
    if (exchange % 3 != 0) {
        UNROLL
        for (int i = 0; i < sizeof a / sizeof(u32); ++i) {
            u32 sum;
            asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(((u32*)&a)[i]), "r"(one), "r"(((u32*)&b)[i]));
            asm("mad.lo.u32 %0, %1, %2, %3;"
                : "=r"(((u32*)&a)[i])
                : "r"(((u32*)&lesser)[i]), "r"(minus_one), "r"(sum));
        }
        return a;
    }
#endif
    return max_ordered(a, b);
}

#define LOAD(wire, x, y, z)            \
    const Ordered wire = load_ordered( \
        from + (z) * in.slice_stride + (i64)((y) <= RADIUS_Y ? (y) : min(y, last_row)) * in.pitch, x);
#define LESSER(wire, a, b) const Ordered wire = min_ordered(a, b);
#define GREATER(wire, a, b) const Ordered wire = max_ordered(a, b);
#define EXCHANGE(low, high, a, b, index) \
    const Ordered low = min_ordered(a, b), high = greater_of(a, b, low, index, one, minus_one);
#define STORE(wire, row) \
    if (row < strip.rows) store_ordered(to + (i64)row * out.pitch, wire);

KERNEL select_by_network(INPUT(Sample, in), OUTPUT(Sample, out), u32 one, u32 minus_one) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    const __global Sample* from = AT(in, strip.plane, strip.x, strip.y);
    __global Sample* to = AT(out, strip.plane, strip.x, strip.y);
    const int last_row = strip.rows - 1 + RADIUS_Y;
#include "generated.cl"
}
