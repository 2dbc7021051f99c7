// What the kernels of erosion and dilation share. A work-item holds a block of ROWS vectors.

#include "kernels/ordered_lanes.cl"

#define EACH_ROW(row) \
    UNROLL            \
    for (int row = 0; row < ROWS; ++row)

#ifdef PAIRS
#define LOWEST ((Ordered)0u)
#define HIGHEST ((Ordered)~0u)
#else
#define LOWEST ((Ordered)SAMPLE_MIN)
#define HIGHEST ((Ordered)SAMPLE_MAX)
#endif
#define NEUTRAL (DILATES ? LOWEST : HIGHEST)

// Skips NaN in `candidate`. As `best` starts from NEUTRAL, it never holds one.
INLINE Ordered better(Ordered best, Ordered candidate) {
    return DILATES ? max_ordered(candidate, best) : min_ordered(candidate, best);
}

INLINE Ordered saturated_difference(Ordered a, Ordered b) {
#if SAMPLE_IS_FLOAT
    return a - b;
#elif !SAMPLE_IS_SIGNED
    return a - min_ordered(a, b);
#elif defined(PAIRS)
    const Ordered least = min_ordered(a, b), zero = (Ordered)SIGN_BITS;
    return zero + min_ordered(a - least, HIGHEST - zero) - min_ordered(b - least, zero);
#else
    const Ordered zero = (Ordered)(Sample)0;
    return min_ordered(max_ordered(a, LOWEST + max_ordered(b, zero)), HIGHEST + min_ordered(b, zero)) - b;
#endif
}

INLINE Ordered unless_missing(Ordered value, Ordered other) {
#if SAMPLE_IS_FLOAT && GPU_SHAPED
    EACH_LANE(i) value[i] = is_missing(other[i]) ? other[i] : value[i];
#elif SAMPLE_IS_FLOAT
    value = is_missing(other) ? other : value;
#endif
    return value;
}

// The twin of Extremum::Result.
enum {
    EXTREME,
    EXTREME_UNLESS_MISSING,
    OTHER_MINUS_EXTREME,
    EXTREME_MINUS_OTHER,
    INVERTED_EXTREME_MINUS_OTHER
};

INLINE void store_block(Ordered* best, int result, const Strip strip, INPUT(Sample, other),
                        OUTPUT(Sample, out)) {
    if (result > (SAMPLE_IS_FLOAT ? EXTREME : EXTREME_UNLESS_MISSING)) {
        const __global Sample* from = AT(other, strip.plane, strip.x, strip.y);
        Ordered others[ROWS];
        EACH_ROW(row) others[row] = load_ordered(from + min(row, strip.rows - 1) * other.pitch, 0);
        if (result == EXTREME_UNLESS_MISSING) {
            EACH_ROW(row) best[row] = unless_missing(best[row], others[row]);
        } else if (result == OTHER_MINUS_EXTREME) {
            EACH_ROW(row) best[row] = saturated_difference(others[row], best[row]);
        } else {
            EACH_ROW(row) best[row] = saturated_difference(best[row], others[row]);
        }
        if (result == INVERTED_EXTREME_MINUS_OTHER) EACH_ROW(row) best[row] = HIGHEST - best[row];
    }
    __global Sample* to = AT(out, strip.plane, strip.x, strip.y);
    EACH_ROW(row) {
        if (row < strip.rows) store_ordered(to + row * out.pitch, best[row]);
    }
}

// The twins of Stroke and SweepStep. sweep_plan.hpp explains them.
typedef struct __attribute__((aligned(16))) {
    int x, y, z, count;
} Stroke;

typedef struct {
    int restarts, rows_end, columns_end;
} Step;

// `reach` is in vectors. The slices are those of the whole image.
typedef struct {
    int step_count, reach, first_slice, slice_count, result;
} Sweep;

// TAKE_STROKE for a `count` that is known when compiling, from element `first` on.
#define TAKE_FEW(best, first, count, ELEMENT)                                           \
    {                                                                                   \
        Ordered elements[ROWS + count - 1];                                             \
        UNROLL                                                                          \
        for (int j = 0; j < ROWS + count - 1; ++j) elements[j] = ELEMENT(first + j);    \
        EACH_ROW(j) {                                                                   \
            UNROLL                                                                      \
            for (int i = 0; i < count; ++i) best[j] = better(best[j], elements[j + i]); \
        }                                                                               \
    }

// Lets each best[j] take in the `count` elements from ELEMENT(j) on. The block's entries share all but the
// first and last few elements of a long stroke, as in van Herk's method.
#define TAKE_STROKE(best, count, ELEMENT)                                                     \
    if (count == 1) {                                                                         \
        TAKE_FEW(best, 0, 1, ELEMENT)                                                         \
    } else if (count == 2) {                                                                  \
        TAKE_FEW(best, 0, 2, ELEMENT)                                                         \
    } else if (ROWS > 4 && count < ROWS - 1) {                                                \
        NO_UNROLL                                                                             \
        for (int k = 0; k < count; k += 3) TAKE_FEW(best, min(k, count - 3), 3, ELEMENT)      \
    } else {                                                                                  \
        Ordered head = NEUTRAL, tail = NEUTRAL;                                               \
        int k = ROWS - 1;                                                                     \
        NO_UNROLL                                                                             \
        for (; k + ROWS <= count; k += ROWS) EACH_ROW(j) head = better(head, ELEMENT(k + j)); \
        for (; k < count; ++k) head = better(head, ELEMENT(k));                               \
        EACH_ROW(j) {                                                                         \
            if (j > 0) head = better(head, ELEMENT(ROWS - 1 - j));                            \
            if (j > 0) tail = better(tail, ELEMENT(count - 1 + j));                           \
            best[ROWS - 1 - j] = better(best[ROWS - 1 - j], head);                            \
            if (j > 0) best[j] = better(best[j], tail);                                       \
        }                                                                                     \
    }

INLINE Ordered load_row(const __global Sample* top, u32 row, u32 pitch_bytes) {
    return load_ordered((const __global Sample*)((const __global u8*)top + (u64)row * pitch_bytes), 0);
}

// Takes strokes of rows into the block whose first sample is `origin`, and of which `rows` rows exist.
INLINE void take_rows(Ordered* line, const __global Stroke* stroke, const __global Stroke* end,
                      const __global Sample* origin, const Layout in, int rows, int slice, int slice_count) {
    NO_UNROLL
    for (; stroke < end; ++stroke) {
        const Stroke own = *stroke;
        if (slice + own.z < 0 || slice + own.z >= slice_count) continue;
        const __global Sample* top = origin + (own.z * in.slice_stride + (i64)own.y * in.pitch + own.x);
#define ROW(k) load_row(top, min(k, own.count + rows - 2), in.pitch* SAMPLE_BYTES)
        TAKE_STROKE(line, own.count, ROW)
    }
}

INLINE int slice_of(const Sweep sweep, const Layout out, u32 plane) {
    return sweep.slice_count == 1 ? 0 : sweep.first_slice + plane / out.channels % out.slices;
}
