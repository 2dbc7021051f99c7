// Keys: unsigned integers that order as their samples do, with NaN last.

#include "kernels/sample.cl"

#if SAMPLE_BYTES == 8
typedef u64 Key;
#else
typedef u32 Key;
#endif

#define KEY_BITS (8 * SAMPLE_BYTES)
#define KEY_SIGN ((Key)1 << (KEY_BITS - 1))
#define MISSING_KEY (~(Key)0)

INLINE Key key_of(Sample sample) {
#if SAMPLE_IS_FLOAT
    const Key bits = REINTERPRET(Key, sample);
    return is_missing(sample) ? MISSING_KEY : bits & KEY_SIGN ? ~bits : bits | KEY_SIGN;
#else
    return (Key)sample + (SAMPLE_IS_SIGNED ? KEY_SIGN : 0);
#endif
}

INLINE Sample sample_of(Key key) {
#if SAMPLE_IS_FLOAT
    const Key bits = key & KEY_SIGN ? key ^ KEY_SIGN : ~key;
    return REINTERPRET(Sample, bits);
#else
    return (Sample)(key - (SAMPLE_IS_SIGNED ? KEY_SIGN : 0));
#endif
}
