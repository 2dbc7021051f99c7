// From output pixels to positions in the input. It is done in 64-bit integers, which need no doubles and
// give every device and tiling the same positions.

#include "ops/warps/sampler.cl"

// The twin of Mapping. Each row holds the factors of x, y and 1, modulo 2^64. An affine map has
// FRACTION_BITS after the point and no use for `w`, or for `rough`, which is `x` and `y` in floats.
typedef struct {
    u64 x[3], y[3], w[3];
    f32 rough[6];
} Mapping;

#define FRACTION_BITS 40

// An output pixel and its homogeneous image.
typedef struct {
    u64 x, y, w;
    int column, row;
} Cursor;

INLINE Cursor moved(const Mapping map, Cursor at, int columns, int rows) {
    at.x += map.x[0] * (u32)columns + map.x[1] * (u32)rows;
    at.y += map.y[0] * (u32)columns + map.y[1] * (u32)rows;
    at.w += map.w[0] * (u32)columns + map.w[1] * (u32)rows;
    at.column += columns;
    at.row += rows;
    return at;
}

INLINE Cursor cursor_at(const Mapping map, int column, int row) {
    const Cursor origin = {map.x[2], map.y[2], map.w[2], 0, 0};
    return moved(map, origin, column, row);
}

#if IS_PROJECTIVE

// Twice the longest side of an image.
#define FAR 8388608.0f

INLINE float rough_quotient(const Mapping map, const Cursor at, int axis) {
    const f32* factors = map.rough + 3 * axis;
    return (factors[0] * at.column + factors[1] * at.row + factors[2]) * (float)(1 / (Real)(i64)at.w);
}

// The numerator has overflowed, but what a rough quotient leaves of it is small, and so is right.
INLINE int divide(u64 numerator, i64 w, float rough, Real* past) {
    const int guess = (int)rint(fmin(fmax(rough, -FAR), FAR));
    const Real left = (Real)(i64)(numerator - (u64)(i64)guess * w) * (1 / (Real)w);
    const int more = (int)floor(fmin(fmax((float)left, -FAR), FAR));
    *past = left - more;
    if (TAPS > 1) return guess + more;
    // The nearest pixel must not depend on how a device rounds.
    const i64 remainder = numerator - (u64)(i64)(guess + more) * w;
    return guess + more + (remainder < 0 ? -1 : remainder >= w);
}

INLINE Position position_of(const Mapping map, const Cursor at) {
    Position position;
    position.x = divide(at.x, at.w, rough_quotient(map, at, 0), &position.past_x);
    position.y = divide(at.y, at.w, rough_quotient(map, at, 1), &position.past_y);
    return position;
}

// False beyond the horizon and near it, where positions mean nothing.
INLINE bool has_position(const Mapping map, const Cursor at) {
    return (i64)at.w > (i64)1 << 40 && fabs(rough_quotient(map, at, 0)) < FAR &&
           fabs(rough_quotient(map, at, 1)) < FAR;
}

#else

INLINE float fraction_of(u64 fixed) {
    return (float)(u32)(fixed >> (FRACTION_BITS - 32)) * (1 / 4294967296.0f);
}

INLINE Position position_of(const Mapping map, const Cursor at) {
    const Position position = {(int)((i64)at.x >> FRACTION_BITS), (int)((i64)at.y >> FRACTION_BITS),
                               fraction_of(at.x), fraction_of(at.y)};
    return position;
}

#define has_position(map, at) true

#endif

// For a valid output pixel. `image` is the origin of a plane of `in`.
INLINE Sample warped_sample(const Mapping map, const Cursor at, const __global Sample* image,
                            const Layout in) {
    Position position = position_of(map, at);
    if (IS_PROJECTIVE) {
        // At the horizon the host's rounding may call a pixel valid that is not.
        position.x = clamp(position.x, in.x - 1, in.x + in.width - 1);
        position.y = clamp(position.y, in.y - 1, in.y + in.height - 1);
    }
    return sample_of(sample_global(image, 0, in.pitch, position));
}
