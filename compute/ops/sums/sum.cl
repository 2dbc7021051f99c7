// Sums of samples. A Sum of integers is exact, and one of floats is Wide. Total is how a sum is stored in an
// image, and Partial holds the sum of up to 32,768 samples. The twin of bytesPerSum().

#include "kernels/sample.cl"
#include "ops/sums/wide.cl"

#if SAMPLE_IS_FLOAT

typedef Wide Sum;
typedef Sample Total;
#define sum_of wide_of
#define sum_plus wide_plus
#define sum_minus wide_minus
#define value_of_sum value_of_wide
#define total_of(sum) ((Total)value_of_wide(sum))

#elif SAMPLE_BYTES < 8

typedef i64 Sum;
typedef i64 Total;
#define sum_of(sample) ((Sum)(sample))
#define sum_plus(a, b) ((a) + (b))
#define sum_minus(a, b) ((a) - (b))
#define value_of_sum(sum) ((Widest)(sum))
#define total_of(sum) (sum)

#else

typedef struct {
    u64 low;
    i64 high;
} Sum;
typedef i64 Total;

INLINE Sum sum_of(Sample sample) {
    const Sum sum = {(u64)sample, sample >> 63};
    return sum;
}
INLINE Sum sum_plus(Sum a, Sum b) {
    const Sum sum = {a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
    return sum;
}
INLINE Sum sum_minus(Sum a, Sum b) {
    const Sum sum = {a.low - b.low, a.high - b.high - (a.low < b.low)};
    return sum;
}
INLINE Widest value_of_sum(Sum sum) {
    return (Widest)(sum.high + (i64)(sum.low >> 63)) * 18446744073709551616.0f + (Widest)(i64)sum.low;
}
INLINE Total total_of(Sum sum) {
    if (sum.high == (i64)sum.low >> 63) return (i64)sum.low;
    return sum.high < 0 ? SAMPLE_MIN : SAMPLE_MAX;
}

#endif

#if SAMPLE_BYTES <= 2
typedef i32 Partial;
#define partial_of(sample) ((Partial)(sample))
#define sum_of_partial(partial) ((Sum)(partial))
#else
typedef Sum Partial;
#define partial_of sum_of
#define sum_of_partial(partial) (partial)
#endif
#define partial_plus sum_plus

#define NO_SUM sum_of((Sample)0)
#define NO_PARTIAL partial_of((Sample)0)
