// Copies from global to local memory that do not pass through registers, where the device has them.

// 16 aligned bytes.
DECLARE_VECTOR(Chunk, u32, 4);

#ifdef __CUDACC__
#define LOCAL_ADDRESS(pointer) __cvta_generic_to_shared(pointer)
#else
#define LOCAL_ADDRESS(pointer) (u64)(pointer)
#endif

// The copy is there after finish_local_copies() and a barrier.
INLINE void start_local_copy(__local Chunk* to, const __global Chunk* from) {
#if PTX_ARCHITECTURE >= 80
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((u32)LOCAL_ADDRESS(to)), "l"(from)
                 : "memory");
#else
    *to = *from;
#endif
}

INLINE void finish_local_copies() {
#if PTX_ARCHITECTURE >= 80
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}
