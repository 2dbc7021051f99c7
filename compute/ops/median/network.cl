// Runs a generated selection network for ROWS rows of a small window. See selection_network.hpp.

#include "kernels/ordered_lanes.cl"

#define IS_PACKED (GPU_SHAPED && SAMPLE_BYTES <= 2 && LANES >= 2)

// Where one number holds all lanes, a wire is that number: thousands of operations on vectors of one take a
// GPU's compiler seven times as long.
#if LANES > 1 + IS_PACKED
typedef Ordered Wire;
DECLARE_VECTOR(WireBits, u32, LANES / (1 + IS_PACKED));
#define wire_of(ordered) (ordered)
#define lesser min_ordered
#define greater max_ordered
#else
typedef u32 WireBits;
#define wire_of(ordered) (ordered)[0]
#if IS_PACKED
typedef u32 Wire;
#define lesser min_u16x2
#define greater max_u16x2
#elif SAMPLE_IS_FLOAT
typedef Sample Wire;
#define lesser fmin
#define greater fmax
#else
#if SAMPLE_BYTES <= 2
typedef i32 Wire;
#else
typedef Sample Wire;
#endif
#define lesser min
#define greater max
#endif
#endif

// NVIDIA's multipliers idle while its min/max units are the bottleneck, so they take over two exchanges in
// three: the greater of two is their sum less the lesser, also for the bits of floats and of packed pairs.
// The factors are arguments, or the compiler would turn the products into additions for the busy unit.
#if PTX_ARCHITECTURE >= 70 && SAMPLE_BYTES <= 4
#define BITS(wire) REINTERPRET(WireBits, wire)
#define greater_given(low, a, b, exchange) \
    (exchange % 3 == 0 ? greater(a, b) : REINTERPRET(Wire, BITS(low) * minus_one + (BITS(a) * one + BITS(b))))
#else
#define greater_given(low, a, b, exchange) greater(a, b)
#endif

#define LOAD(wire, x, y, z)                 \
    const Wire wire = wire_of(load_ordered( \
        from + (z) * in.slice_stride + (i64)((y) <= RADIUS_Y ? (y) : min(y, last_row)) * in.pitch, x));
#define LESSER(wire, a, b) const Wire wire = lesser(a, b);
#define GREATER(wire, a, b) const Wire wire = greater(a, b);
#define EXCHANGE(low, high, a, b, index) \
    const Wire low = lesser(a, b), high = greater_given(low, a, b, index);
#define STORE(wire, row) \
    if (row < strip.rows) store_ordered(to + (i64)row * out.pitch, (Ordered)(wire));

KERNEL select_by_network(INPUT(Sample, in), OUTPUT(Sample, out), u32 one, u32 minus_one) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    const __global Sample* from = AT(in, strip.plane, strip.x, strip.y);
    __global Sample* to = AT(out, strip.plane, strip.x, strip.y);
    const int last_row = strip.rows - 1 + RADIUS_Y;
#include "generated.cl"
}
