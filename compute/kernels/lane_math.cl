// Functions of lanes that a CPU's built-ins would compute one lane at a time.

#include "kernels/lanes.cl"

// `a > b ? yes : no` in each lane.
#if GPU_SHAPED
#define DEFINE_CHOICE(name, type)                           \
    INLINE type name(type a, type b, type yes, type no) {   \
        EACH_LANE(i) yes[i] = a[i] > b[i] ? yes[i] : no[i]; \
        return yes;                                         \
    }
#else
#define DEFINE_CHOICE(name, type)                         \
    INLINE type name(type a, type b, type yes, type no) { \
        return a > b ? yes : no;                          \
    }
#endif
DEFINE_CHOICE(floats_if_greater, Floats)
DEFINE_CHOICE(reals_if_greater, Reals)

INLINE bool all_finite(Reals values) {
    int count = 0;
    EACH_LANE(i) count += values[i] - values[i] == 0;
    return count == LANES;
}

INLINE Floats abs_lanes(Floats values) {
    const Ints bits = REINTERPRET(Ints, values) & 0x7fffffff;
    return REINTERPRET(Floats, bits);
}

// Good to about 2 ulp. NVIDIA's exact division takes a slow path for zeros.
INLINE Floats divide_lanes(Floats dividends, Floats divisors) {
#if PTX_ARCHITECTURE
    EACH_LANE(i) {
        float quotient = dividends[i];
        asm("div.full.f32 %0, %0, %1;" : "+f"(quotient) : "f"((float)divisors[i]));
        dividends[i] = quotient;
    }
    return dividends;
#else
    return dividends / divisors;
#endif
}

// Good to about 1 ulp where both a value and its reciprocal are normal numbers.
INLINE float fast_reciprocal(float value) {
#if PTX_ARCHITECTURE
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return 1 / value;
#endif
}

INLINE Reals reciprocal_lanes(Reals values) {
    if (REAL_IS_DOUBLE || !GPU_SHAPED) return (Reals)(Real)1 / values;
    EACH_LANE(i) values[i] = fast_reciprocal(values[i]);
    return values;
}

// Good to 1e-6. Zero for a zero vector.
INLINE Floats atan2_lanes(Floats y, Floats x) {
    const Floats zero = (Floats)0.0f, across = abs_lanes(x), down = abs_lanes(y);
    const Floats lesser = floats_if_greater(down, across, across, down);
    const Floats greater = floats_if_greater(down, across, down, across);
    const Floats t = floats_if_greater(greater, zero, divide_lanes(lesser, greater), lesser + greater);
    const Floats s = t * t;
    Floats series = s * -0.00435532928f + 0.0230398804f;
    series = series * s - 0.0577732539f;
    series = series * s + 0.0979421264f;
    series = series * s - 0.139765748f;
    series = series * s + 0.199627028f;
    series = series * s - 0.33331659f;
    Floats angle = series * s * t + t;
    angle = floats_if_greater(down, across, M_PI_F / 2 - angle, angle);
    angle = floats_if_greater(zero, x, M_PI_F - angle, angle);
    return floats_if_greater(zero, y, -angle, angle);
}

// 2^x for x up to 0, by multiplications alone: good to 3e-6, or 1e-15 in doubles. Results below 2^-64 may be
// zero, and NaN gives zero.
INLINE Reals exp2_polynomial(Reals x) {
#if REAL_IS_DOUBLE
    DECLARE_VECTOR(Bits, u64, LANES);
    const Real rounder = 0x1.8p52;
    const Reals whole = x + rounder, t = (x - (whole - rounder)) * 0.6931471805599453;
    Reals power = (Reals)0.0;
    Real coefficient = 1.0 / 479001600;
    UNROLL
    for (int term = 12; term >= 0; coefficient *= term--) power = power * t + coefficient;
    const Bits bits = REINTERPRET(Bits, power) + (REINTERPRET(Bits, whole) << (Bits)52);
#else
    // At -127 the bits below come to zero. On the way there they are denormal, which can slow a CPU.
    if (GPU_SHAPED) EACH_LANE(i) x[i] = fmax(x[i], -127.0f);
    const Reals whole = x + FLOAT_ROUNDER, t = x - (whole - FLOAT_ROUNDER);
    const Reals power =
        (((t * 0.00958287536f + 0.0559064826f) * t + 0.240240986f) * t + 0.693124187f) * t + 1.0f;
    const Ints bits = REINTERPRET(Ints, power) + (REINTERPRET(Ints, whole) << 23);
    if (GPU_SHAPED) return REINTERPRET(Reals, bits);
#endif
    return reals_if_greater(x, (Reals)(Real)-64, REINTERPRET(Reals, bits), (Reals)(Real)0);
}

// 2^x for x up to 0, by the fastest means and at least as well as exp2_polynomial(). NaN gives NaN or zero.
INLINE Reals exp2_lanes(Reals x) {
#if REAL_IS_DOUBLE || !GPU_SHAPED
    return exp2_polynomial(x);
#else
    EACH_LANE(i) {
        float power = x[i];
#if PTX_ARCHITECTURE
        asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(power));
#else
        power = exp2(power);
#endif
        x[i] = power;
    }
    return x;
#endif
}
