// Lanes for kernels that only compare and move samples. On a GPU, 8- and 16-bit samples are held as pairs
// of u16 in a register, where min and max take one instruction for both. LANES must then be at least 2.

#include "kernels/lanes.cl"

#if GPU_SHAPED && SAMPLE_BYTES <= 2 && LANES >= 2

#define PAIRS (LANES / 2)
#define EACH_PAIR(pair) \
    UNROLL              \
    for (int pair = 0; pair < PAIRS; ++pair)
// Flipping the sign bit makes i16 order as u16.
#define SIGN_BITS (SAMPLE_IS_SIGNED ? 0x80008000u : 0u)

DECLARE_VECTOR(Ordered, u32, PAIRS);

// Memory is read in whole words, of which one aligned vector has this many.
#define WORD_SAMPLES (4 / SAMPLE_BYTES)
#define WORDS (LANES >= WORD_SAMPLES ? LANES / WORD_SAMPLES : 1)
DECLARE_VECTOR(Words, u32, WORDS);

INLINE Words load_words(const __global Sample* at) {
#if LANES < WORD_SAMPLES
    return (Words)(u32) * (const __global u16*)at;
#else
    return LOAD_LANES(Words, at);
#endif
}

// As load_shifted().
INLINE Ordered load_ordered(const __global Sample* at, int shift) {
    // Loading inside the loop would make the compiler fetch the vectors word by word.
    const int within = shift & (LANES - 1);
    const Words first = load_words(at + shift - within), second = load_words(at + shift - within + LANES);
    u32 words[2 * WORDS];
    UNROLL
    for (int i = 0; i < WORDS; ++i) {
        words[i] = first[i];
        words[WORDS + i] = second[i];
    }
    Ordered pairs;
    EACH_PAIR(i) {
        const int index = within + 2 * i;
        const u32 low = words[index / (LANES / WORDS)], high = words[(index + 1) / (LANES / WORDS)];
#if SAMPLE_BYTES == 2
        pairs[i] = (index & 1 ? permute_bytes(low, high, 0x5432) : low) ^ SIGN_BITS;
#else
        // A byte in both halves of a u16 orders as the byte does, and needs no masking.
        const int last = (LANES < 4 ? LANES : 4) - 1;
        pairs[i] = permute_bytes(low, high, (index & last) * 0x11 + (4 + ((index + 1) & last)) * 0x1100);
#endif
    }
    return pairs;
}

INLINE void store_ordered(__global Sample* at, Ordered pairs) {
#if SAMPLE_BYTES == 2
    STORE_LANES(Ordered, at, pairs ^ SIGN_BITS);
#elif LANES == 2
    *(__global u16*)at = (u16)permute_bytes(pairs[0], 0, 0x20);
#else
    Words words;
    UNROLL
    for (int i = 0; i < WORDS; ++i) words[i] = permute_bytes(pairs[2 * i], pairs[2 * i + 1], 0x6420);
    STORE_LANES(Words, at, words);
#endif
}

INLINE Ordered min_ordered(Ordered a, Ordered b) {
    EACH_PAIR(i) a[i] = min_u16x2(a[i], b[i]);
    return a;
}

INLINE Ordered max_ordered(Ordered a, Ordered b) {
    EACH_PAIR(i) a[i] = max_u16x2(a[i], b[i]);
    return a;
}

#else

// With NaN in a lane the result is either operand.
typedef Samples Ordered;
#define load_ordered load_shifted
#define store_ordered(at, samples) STORE_LANES(Samples, at, samples)

#if !GPU_SHAPED
#define LANEWISE_PICK(a, b, comparison, integer, real) a = a comparison b ? a : b
#elif SAMPLE_IS_FLOAT
#define LANEWISE_PICK(a, b, comparison, integer, real) EACH_LANE(i) a[i] = real(a[i], b[i])
#else
#define LANEWISE_PICK(a, b, comparison, integer, real) EACH_LANE(i) a[i] = integer(a[i], b[i])
#endif

INLINE Ordered min_ordered(Ordered a, Ordered b) {
    LANEWISE_PICK(a, b, <, min, fmin);
    return a;
}

INLINE Ordered max_ordered(Ordered a, Ordered b) {
    LANEWISE_PICK(a, b, >, max, fmax);
    return a;
}

#endif
