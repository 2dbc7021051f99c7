// Floating-point numbers with about twice the digits of f32: f64, or else the sum of two f32.

#if HAS_DOUBLES

typedef f64 Wide;
typedef f64 Widest;

INLINE Wide wide_of(Widest value) {
    return value;
}
INLINE Wide wide_plus(Wide a, Wide b) {
    return a + b;
}
INLINE Wide wide_minus(Wide a, Wide b) {
    return a - b;
}
INLINE Widest value_of_wide(Wide wide) {
    return wide;
}

#else

typedef struct {
    f32 high, low;
} Wide;
typedef f32 Widest;

INLINE Wide wide_of(Widest value) {
    const Wide wide = {value, 0};
    return wide;
}

// Knuth's two-sum recovers what rounding the high parts loses.
INLINE Wide wide_plus(Wide a, Wide b) {
    const f32 sum = a.high + b.high, from_b = sum - a.high;
    if (!(fabs(sum) < INFINITY)) return wide_of(sum);
    const f32 rest = (a.high - (sum - from_b)) + (b.high - from_b) + (a.low + b.low);
    const f32 high = sum + rest;
    const Wide wide = {high, rest - (high - sum)};
    return wide;
}
INLINE Wide wide_minus(Wide a, Wide b) {
    const Wide negated = {-b.high, -b.low};
    return wide_plus(a, negated);
}
INLINE Widest value_of_wide(Wide wide) {
    return wide.high;
}

#endif
