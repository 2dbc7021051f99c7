// Operations that are one instruction on NVIDIA, under both CUDA and OpenCL, and plain code elsewhere.

// Picks four bytes of the eight in (low, high), one for each hex digit of the selector.
INLINE u32 permute_bytes(u32 low, u32 high, u32 selector) {
    u32 result = 0;
#if PTX_ARCHITECTURE
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
#else
    const u64 bytes = (u64)high << 32 | low;
    UNROLL
    for (int i = 0; i < 4; ++i) result |= (u32)(bytes >> (selector >> 4 * i & 7) * 8 & 255) << 8 * i;
#endif
    return result;
}

// The lesser and greater of each 16-bit half.
#if PTX_ARCHITECTURE >= 90
#define DEFINE_PAIRWISE(name, scalar)                                      \
    INLINE u32 name(u32 a, u32 b) {                                        \
        u32 result;                                                        \
        asm(#scalar ".u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b)); \
        return result;                                                     \
    }
#else
#define DEFINE_PAIRWISE(name, scalar)                                           \
    INLINE u32 name(u32 a, u32 b) {                                             \
        return scalar(a & 0xffffu, b & 0xffffu) | (scalar(a, b) & 0xffff0000u); \
    }
#endif
DEFINE_PAIRWISE(min_u16x2, min)
DEFINE_PAIRWISE(max_u16x2, max)

// Good to about 2 ulp. A CPU vectorises only the form in kernels/lanes.cl.
INLINE float fast_sqrt(float value) {
#if PTX_ARCHITECTURE
    asm("sqrt.approx.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return sqrt(value);
#endif
}
