// Tells which of 32 places in a tile lie in a window.

#include "kernels/image.cl"

// In the order of Membership.
enum { BOX, DISK, ELLIPSOID, ROW_TABLE };

// The twin of Quadric: the weights of the squared offsets, and the most that they add up to in the window.
typedef struct {
    u32 x, y, z, limit;
} Quadric;

// The twin of SlidingWindow.
typedef struct {
    int radius_x, radius_y, radius_z, columns, rank;
    Quadric quadric;
} Window;

// A place holds x, y and z, each below a spare bit, so that one subtraction compares all three.
#define PLACE(x, y, z) ((u32)(x) | (u32)(y) << 11 | (u32)(z) << 22)
#define PLACE_X(place) ((place) & 2047u)
#define PLACE_Y(place) ((place) >> 11u & 2047u)
#define PLACE_Z(place) ((place) >> 22u)
#define SPARE_BITS PLACE(1024, 1024, 512)
#define SIGN_BIT 0x80000000u

DECLARE_VECTOR(Places, u32, PLACE_LANES);

// A bit for each lane that is 0.
INLINE u32 zero_lanes(Places values) {
#if PLACE_LANES == 16 && defined(__AVX512F__)
    typedef int Register __attribute__((vector_size(64)));
    return __builtin_ia32_cmpd512_mask((Register)values, (Register)(Places)0, 0, 0xffff);
#elif PLACE_LANES == 8 && defined(__AVX2__)
    typedef float Register __attribute__((vector_size(32)));
    return __builtin_ia32_movmskps256((Register)(values == 0u));
#else
    u32 bits = 0;
    UNROLL
    for (int i = 0; i < PLACE_LANES; ++i) bits |= values[i] == 0 ? 1u << i : 0;
    return bits;
#endif
}

// The cells of a row from the centre column on. `widths` has them for one quadrant, with an empty row and an
// empty slice at the end.
INLINE int row_width(const Window window, const __global u32* widths, int y, int z) {
    const int row = min(max(y, -y), window.radius_y + 1), slice = min(max(z, -z), window.radius_z + 1);
    return widths[slice * (window.radius_y + 2) + row];
}

// 0 for the places in the window.
INLINE Places outside_window(Places places, u32 centre, const Window window, const __global u32* widths) {
    if (MEMBERSHIP == BOX) {
        const u32 reach = PLACE(window.radius_x, window.radius_y, window.radius_z);
        const Places from_first = places + (SPARE_BITS + reach - centre);
        const Places to_last = (Places)(SPARE_BITS + reach + centre) - places;
        return (from_first & to_last & SPARE_BITS) ^ SPARE_BITS;
    }
    Places x = PLACE_X(places) - PLACE_X(centre);
    const Places y = PLACE_Y(places) - PLACE_Y(centre), z = PLACE_Z(places) - PLACE_Z(centre);
    const Quadric quadric = window.quadric;
    if (MEMBERSHIP == DISK) return ((Places)quadric.limit - x * x - y * y) & SIGN_BIT;
    if (MEMBERSHIP == ELLIPSOID)
        return ((Places)quadric.limit - x * x * quadric.x - y * y * quadric.y - z * z * quadric.z) & SIGN_BIT;
    UNROLL
    for (int i = 0; i < PLACE_LANES; ++i)
        x[i] = max((int)x[i], -(int)x[i]) >= row_width(window, widths, y[i], z[i]);
    return x;
}

// A bit for each of the 32 places from `places` on.
INLINE u32 members_of(const __global u32* places, u32 centre, const Window window,
                      const __global u32* widths) {
    u32 members = 0;
    UNROLL
    for (int i = 0; i < 32; i += PLACE_LANES) {
        members |= zero_lanes(outside_window(*(const __global Places*)(places + i), centre, window, widths))
                   << i;
    }
    return members;
}
