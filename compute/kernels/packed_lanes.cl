// Samples that a GPU holds for a while before it uses them. Its compilers would give each narrow sample of a
// vector a register of its own; these stay in the words they were loaded as.

#include "kernels/lanes.cl"

#if GPU_SHAPED && SAMPLE_BYTES <= 2

DECLARE_VECTOR(Packed, u32, LANES* SAMPLE_BYTES / 4);

INLINE i32 packed_lane(Packed packed, int lane) {
    const u32 word = packed[lane * SAMPLE_BYTES / 4], byte = lane * SAMPLE_BYTES % 4;
    if (SAMPLE_IS_SIGNED) return (i32)(word << (16 - 8 * byte)) >> 16;
    return permute_bytes(word, 0, SAMPLE_BYTES == 1 ? 0x4440 + byte : 0x4410 + 0x11 * byte);
}

#else

typedef Samples Packed;
#define packed_lane(packed, lane) (packed)[lane]

#endif

// Holds what packed_lane() gives, with no conversion.
#if SAMPLE_BYTES <= 2
typedef i32 Unpacked;
#else
typedef Sample Unpacked;
#endif
