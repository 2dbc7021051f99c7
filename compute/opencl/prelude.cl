// The kernel dialect on OpenCL. docs/kernels.md describes it.

#if HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double f64;
#endif

#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

typedef uchar u8;
typedef ushort u16;
typedef short i16;
typedef uint u32;
typedef int i32;
typedef ulong u64;
typedef long i64;
typedef float f32;

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_X, GROUP_Y, 1))) void
#define RESIDENT_KERNEL(groups) KERNEL
#define INLINE static inline __attribute__((always_inline))
#define asm __asm__
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

#define LOCAL_ARRAY __local __attribute__((aligned(16)))
#define SCRATCH(type, name) LOCAL_ARRAY type name[SCRATCH_BYTES / sizeof(type)]
#define CONSTANT_ARRAY __constant
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE)

// Clang's vectors, unlike OpenCL C's own, go up to any width and take a subscript.
#define DECLARE_VECTOR(name, type, count) typedef type name __attribute__((ext_vector_type(count)))
#define CONVERT_VECTOR(name, vector) __builtin_convertvector(vector, name)
#define REINTERPRET(name, value) __builtin_astype(value, name)
