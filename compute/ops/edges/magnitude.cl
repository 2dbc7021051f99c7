// The length of a vector of derivatives.

#include "kernels/lane_math.cl"

INLINE Floats magnitude_of(Floats x, Floats y, Floats z) {
#if SAMPLE_BYTES <= 2
    return sqrt_lanes(x * x + y * y + z * z);
#else
    // Squares would overflow or vanish, so count in a power of two that is near the length.
    const Floats least = (Floats)0x1p-100f, most = (Floats)0x1p100f;
    Floats size = abs_lanes(x) + abs_lanes(y) + abs_lanes(z);
    size = floats_if_greater(size, least, floats_if_greater(size, most, most, size), least);
    const Ints unit = REINTERPRET(Ints, size) & 0x7f800000, reciprocal = 0x7f000000 - unit;
    const Floats scale = REINTERPRET(Floats, reciprocal);
    x *= scale;
    y *= scale;
    z *= scale;
    return sqrt_lanes(x * x + y * y + z * z) * REINTERPRET(Floats, unit);
#endif
}
