// The kernel dialect on CUDA: the part of OpenCL C 1.2 that kernels use. docs/kernels.md describes it.

typedef unsigned char u8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned int u32;
typedef int i32;
typedef unsigned long long u64;
typedef long long i64;
typedef float f32;
typedef double f64;

#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE) void
#define RESIDENT_KERNEL(groups) extern "C" __global__ __launch_bounds__(GROUP_SIZE, groups) void
#define INLINE static __device__ __forceinline__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#define __global
#define __local
#define __private
#define __constant const
#define restrict __restrict__
#define LOCAL_ARRAY __shared__ __align__(16)
#define SCRATCH(type, name) extern LOCAL_ARRAY type name[]
#define CONSTANT_ARRAY __constant__ const
#define group_barrier() __syncthreads()

#define ALONG(axis, index) ((axis) == 0 ? index.x : (axis) == 1 ? index.y : index.z)
INLINE u32 get_local_id(int axis) {
    return ALONG(axis, threadIdx);
}
INLINE u32 get_group_id(int axis) {
    return ALONG(axis, blockIdx);
}
INLINE u32 get_num_groups(int axis) {
    return ALONG(axis, gridDim);
}
INLINE u32 get_global_size(int axis) {
    return get_num_groups(axis) * ALONG(axis, blockDim);
}
INLINE u32 get_global_id(int axis) {
    return get_group_id(axis) * ALONG(axis, blockDim) + get_local_id(axis);
}

#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#define M_PI_F 3.14159265f

#define atomic_add atomicAdd
#define atomic_sub atomicSub
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_and atomicAnd
#define atomic_or atomicOr
#define atomic_xchg atomicExch
#define atomic_cmpxchg atomicCAS
#define atomic_inc(address) atomicAdd(address, 1)
#define atom_add atomicAdd
#define atom_max atomicMax

INLINE u32 popcount(u32 bits) {
    return __popc(bits);
}
INLINE u32 popcount(u64 bits) {
    return __popcll(bits);
}
INLINE u32 clz(u32 bits) {
    return __clz(bits);
}
INLINE u32 clz(u64 bits) {
    return __clzll(bits);
}
INLINE u32 mul_hi(u32 a, u32 b) {
    return __umulhi(a, b);
}
INLINE i32 mul_hi(i32 a, i32 b) {
    return __mulhi(a, b);
}
INLINE u64 mul_hi(u64 a, u64 b) {
    return __umul64hi(a, b);
}

template <class T>
INLINE T clamp(T value, T low, T high) {
    return min(max(value, low), high);
}

template <class To, class From>
INLINE To reinterpreted(From from) {
    static_assert(sizeof(To) == sizeof(From), "the sizes differ");
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}
#define REINTERPRET(name, value) reinterpreted<name>(value)

// What Clang's vectors give OpenCL: subscripts, operators lane by lane, and a scalar spread to all lanes.
template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Vector {
    T lane[N];

    Vector() = default;
    Vector(T value) {
        UNROLL
        for (int i = 0; i < N; ++i) lane[i] = value;
    }
    template <class From>
    explicit Vector(Vector<From, N> from) {
        UNROLL
        for (int i = 0; i < N; ++i) lane[i] = (T)from[i];
    }

    T& operator[](int i) { return lane[i]; }
    T operator[](int i) const { return lane[i]; }
    Vector operator-() const { return Vector((T)0) - *this; }

#define LANEWISE(op)                                          \
    friend Vector operator op(Vector a, Vector b) {           \
        UNROLL                                                \
        for (int i = 0; i < N; ++i) a[i] = (T)(a[i] op b[i]); \
        return a;                                             \
    }                                                         \
    Vector& operator op##=(Vector other) { return *this = *this op other; }
    // clang-format off
    LANEWISE(+) LANEWISE(-) LANEWISE(*) LANEWISE(/)
    LANEWISE(&) LANEWISE(|) LANEWISE(^) LANEWISE(<<) LANEWISE(>>)
    // clang-format on
};
#define DECLARE_VECTOR(name, type, count) typedef Vector<type, count> name
#define CONVERT_VECTOR(name, vector) name(vector)
