// Radix selection on bit planes. A work-item holds one bit for each sample of its window that can still be
// the answer. From the keys' highest bit down, it counts the candidates with a 0 there and keeps the side on
// which the rank falls, so an instruction deals with 32 samples.
//
// A group filters GROUP_X columns of two rows. In a plane, each column of its tile takes `column_bytes`:
// a bit for each row and slice. Every window is thus a run of adjacent words.

#include "kernels/image.cl"
#include "kernels/intrinsics.cl"
#include "ops/median/keys.cl"

// The twin of PlaneWindow. `words` is at most WORDS.
typedef struct {
    int radius_x, radius_y, radius_z, column_bytes, words, rank;
} Window;

// In place of a byte's number: a lowest plane that marks NaN.
#define MISSING_FLAGS SAMPLE_BYTES

// Gathers one byte of four samples' keys.
INLINE u32 key_bytes(const __global Sample* column, const __local i64* offsets, int byte) {
    u32 bytes[4];
    UNROLL
    for (int i = 0; i < 4; ++i) {
        const Sample sample = *(const __global Sample*)((const __global u8*)column + offsets[i]);
        bytes[i] = key_of(sample) >> 8 * (byte & (SAMPLE_BYTES - 1) & 4);
        if (SAMPLE_IS_FLOAT && byte == MISSING_FLAGS) bytes[i] = is_missing(sample);
    }
    const u32 selector = 0x40 + 0x11 * (byte & (SAMPLE_BYTES - 1) & 3);
    return permute_bytes(permute_bytes(bytes[0], bytes[1], selector),
                         permute_bytes(bytes[2], bytes[3], selector), 0x5410);
}

INLINE u32 swap_bits(u32 word, u32 mask, int distance) {
    const u32 differing = (word ^ word >> distance) & mask;
    return word ^ differing ^ differing << distance;
}

// Transposes 8×8 bits: bit b of byte i becomes bit i of a byte in plane b.
INLINE void store_transposed(__local u8* at, u32 first, u32 second) {
    first = swap_bits(swap_bits(first, 0x00aa00aa, 7), 0x0000cccc, 14);
    second = swap_bits(swap_bits(second, 0x00aa00aa, 7), 0x0000cccc, 14);
    const u32 low = (first & 0x0f0f0f0f) | (second << 4 & 0xf0f0f0f0);
    const u32 high = (first >> 4 & 0x0f0f0f0f) | (second & 0xf0f0f0f0);
    UNROLL
    for (int bit = 0; bit < 8; ++bit) at[bit * PLANE_BYTES] = (bit < 4 ? low : high) >> 8 * (bit & 3);
}

INLINE void fill_planes(__local u32* planes, const __global Sample* corner, const __local i64* offsets,
                        const Window window, int byte) {
    const int columns = GROUP_X + 2 * window.radius_x;
    group_barrier();
    int x = get_local_id(1) * GROUP_X + get_local_id(0);
    for (int part = 0;; x += GROUP_SIZE) {
        for (; x >= columns; x -= columns) ++part;
        if (part >= window.column_bytes) break;
        store_transposed((__local u8*)planes + x * window.column_bytes + part,
                         key_bytes(corner + x, offsets + 8 * part, byte),
                         key_bytes(corner + x, offsets + 8 * part + 4, byte));
    }
    group_barrier();
}

typedef struct {
    u32 candidates[WORDS];
    // The answer's rank among the candidates, and its bits so far.
    u32 rank;
    Key key;
} Search;

#define EACH_WORD(i, words, step)         \
    UNROLL                                \
    for (int i = 0; i < WORDS; i += step) \
        if (i < (words))

INLINE void decide_bit(Search* search, const __local u32* plane, int words) {
    u32 zeros[WORDS], count = 0;
    EACH_WORD(i, words, 1) zeros[i] = search->candidates[i] & ~plane[i];
    EACH_WORD(i, words, 4) {
        // Counting bits is the slowest instruction here, and a full adder saves one in four.
        const u32 odd = zeros[i] ^ zeros[i + 1] ^ zeros[i + 2];
        const u32 carry = (zeros[i] & zeros[i + 1]) | (zeros[i + 2] & (zeros[i] | zeros[i + 1]));
        count += popcount(odd) + 2 * popcount(carry) + popcount(zeros[i + 3]);
    }
    const u32 is_zero = (i32)(search->rank - count) >> 31;
    EACH_WORD(i, words, 1) search->candidates[i] = zeros[i] ^ (search->candidates[i] & ~is_zero);
    search->rank = min(search->rank, search->rank - count);
    search->key = 2 * search->key + 1 + (i32)is_zero;
}

INLINE void decide_bits(Search* search, const __local u32* planes, int words) {
    NO_UNROLL
    for (int bit = 7; bit >= 0; --bit) decide_bit(search, planes + bit * (PLANE_BYTES / 4), words);
}

// Registers cannot be indexed at run time, so there is a loop for each of four lengths of window.
INLINE void decide_byte(Search* search, const __local u32* planes, int words) {
    if (words <= WORDS - 12) {
        decide_bits(search, planes, WORDS - 12);
    } else if (words <= WORDS - 8) {
        decide_bits(search, planes, WORDS - 8);
    } else if (words <= WORDS - 4) {
        decide_bits(search, planes, WORDS - 4);
    } else {
        decide_bits(search, planes, WORDS);
    }
}

// `masks` has the window's bits for each of the two rows and each byte of a word at which it can start.
// `ranks` is null unless there is NaN.
RESIDENT_KERNEL(WORDS <= 16 ? 4 : WORDS <= 32 ? 3 : 2)
select_by_bit_planes(INPUT(Sample, in), OUTPUT(Sample, out), const Window window,
                     const __global u32* restrict masks, const __global int* restrict ranks) {
    LOCAL_ARRAY u32 planes[8 * PLANE_BYTES / 4];
    // In bytes, from a column's top output pixel to each of its samples.
    LOCAL_ARRAY i64 offsets[8 * MAX_COLUMN_BYTES];
    const int left = get_group_id(0) * GROUP_X, top = get_group_id(1) * 2, plane = get_global_id(2);
    const int x = get_global_id(0), y = get_global_id(1);
    const bool is_inside = x < out.width && y < out.height;
    const __global Sample* corner = AT(in, plane, left - window.radius_x, top);

    const u32 slices = 2 * window.radius_z + 1, item = get_local_id(1) * GROUP_X + get_local_id(0);
    if (item < 8 * window.column_bytes) {
        const int row = min((int)(item / slices), 2 * window.radius_y + (top + 1 < out.height ? 1 : 0));
        offsets[item] = SAMPLE_BYTES * ((i64)(row - window.radius_y) * in.pitch +
                                        ((int)(item % slices) - window.radius_z) * in.slice_stride);
    }

    const u32 first_byte = get_local_id(0) * window.column_bytes;
    const __local u32* own = planes + first_byte / 4;
    masks += get_local_id(1) * 4 + first_byte % 4;
    Search search;
    search.rank = window.rank;
    search.key = 0;
    EACH_WORD(i, WORDS, 1) search.candidates[i] = masks[8 * i];

    if (SAMPLE_IS_FLOAT && ranks) {
        fill_planes(planes, corner, offsets, window, MISSING_FLAGS);
        u32 present = 0;
        EACH_WORD(i, WORDS, 1) present += popcount(search.candidates[i] & ~own[i]);
        search.rank = ranks[present];
    }
    NO_UNROLL
    for (int byte = SAMPLE_BYTES - 1; byte >= 0; --byte) {
        fill_planes(planes, corner, offsets, window, byte);
        decide_byte(&search, own, window.words);
    }
    if (is_inside) {
        const Sample centre = *AT(in, plane, x, y);
        *AT(out, plane, x, y) = is_missing(centre) ? centre : sample_of(search.key);
    }
}
