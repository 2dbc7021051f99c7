// Reads an image between its pixels, with TAPS taps along each axis: 1 is nearest, 2 linear, 4 Catmull-Rom.

#include "kernels/image.cl"

#define FIRST_TAP (TAPS == 4 ? -1 : 0)

// The pixel at or before a position, and how far past it the position lies. For one tap it is the nearest.
typedef struct {
    int x, y;
    Real past_x, past_y;
} Position;

#if TAPS == 1
typedef Sample Value;
#else
typedef Real Value;
#endif

INLINE Value value_of(Sample sample) {
#if PTX_ARCHITECTURE && SAMPLE_BYTES <= 2 && TAPS > 1
    // Converting a whole register takes a quarter of the time that converting a part of one does.
    float value;
    asm("cvt.rn.f32.s32 %0, %1;" : "=f"(value) : "r"((int)sample));
    return value;
#else
    return sample;
#endif
}

INLINE Sample sample_of(Value value) {
#if TAPS == 1
    return value;
#elif SAMPLE_BYTES <= 2
    // Only a cubic overshoots. Adding 1.5 × 2^23 rounds, and leaves the integer in the low bits.
    if (TAPS == 4) value = value > (float)SAMPLE_MIN ? value : (float)SAMPLE_MIN;
    if (TAPS == 4) value = value < (float)SAMPLE_MAX ? value : (float)SAMPLE_MAX;
    return (Sample)REINTERPRET(i32, value + 12582912.0f);
#else
    return to_sample(value);
#endif
}

INLINE Value blend(const Value* taps, Real past) {
#if TAPS == 1
    return taps[0];
#else
#if TAPS == 2
    const Real value = taps[0] + past * (taps[1] - taps[0]);
#else
    const Real before = 1 - past, bend = (Real)-0.5f * past * before;
    const Real first = bend * before, last = bend * past;
    const Real value = first * taps[0] + (before - 2 * first + last) * taps[1] +
                       (past - 2 * last + first) * taps[2] + last * taps[3];
#endif
    // A NaN must not spread through taps that have no weight.
    return SAMPLE_IS_FLOAT && past == 0 ? taps[-FIRST_TAP] : value;
#endif
}

// `origin` is the index that the first of `samples` would have in an image of this pitch.
// OpenCL needs a function for each address space.
#define DEFINE_SAMPLER(name, space, Index)                                                       \
    INLINE Value name(const space Sample* samples, Index origin, int pitch, const Position at) { \
        const space Sample* first =                                                              \
            samples + ((Index)(at.y + FIRST_TAP) * pitch + at.x + FIRST_TAP - origin);           \
        Value rows[TAPS], taps[TAPS];                                                            \
        UNROLL                                                                                   \
        for (int y = 0; y < TAPS; ++y) {                                                         \
            UNROLL                                                                               \
            for (int x = 0; x < TAPS; ++x) taps[x] = value_of(first[(Index)y * pitch + x]);      \
            rows[y] = blend(taps, at.past_x);                                                    \
        }                                                                                        \
        return blend(rows, at.past_y);                                                           \
    }
DEFINE_SAMPLER(sample_global, __global, i64)
DEFINE_SAMPLER(sample_local, __local, int)

// The address that pixel (0, 0) of the image would have in a plane of an INPUT or OUTPUT.
#define IMAGE_ORIGIN(name, plane) AT(name, plane, -name.x, -name.y)

// Pixels of the image, from `left` and `top` up to but without `right` and `bottom`.
typedef struct {
    int left, top, right, bottom;
} Box;

// A work-item's share of an output. The twin of Patches.
INLINE Box own_patch(const Layout out, int columns, int rows) {
    const int x = get_global_id(0) * columns, y = get_global_id(1) * rows;
    const Box patch = {out.x + x, out.y + y, out.x + min(x + columns, out.width),
                       out.y + min(y + rows, out.height)};
    return patch;
}

// The valid columns of a row. `spans` is null where all are.
INLINE Span valid_span(const __global Span* restrict spans, int y) {
    Span span = {0, 0x7fffffff};
    if (spans) span = spans[y];
    return span;
}
