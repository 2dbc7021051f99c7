// A work-group's stable radix sort of entries in global memory. On a CPU the group is one work-item.

#include "ops/median/keys.cl"

// Aligned so that a GPU moves it in one piece.
typedef struct __attribute__((aligned(2 * sizeof(Key)))) {
    Key key;
    u32 place;
} Entry;

#define DIGITS 256
#define PEER_WORDS ((GROUP_SIZE + 31) / 32)

typedef struct {
    // For each digit, a bit for each work-item whose entry has it. All 0 between rounds.
    u32 peers[PEER_WORDS][DIGITS];
    // For each digit, where its next entry goes.
    u32 next[DIGITS];
    u32 differing_bits[2];
} SortState;

#define EACH_OF_GROUP(index, count) for (int index = get_local_id(0); index < (count); index += GROUP_SIZE)

// Also orders the group's use of global memory.
INLINE void share_with_group() {
#if GROUP_SIZE > 1 && defined(__OPENCL_VERSION__)
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#elif GROUP_SIZE > 1
    group_barrier();
#endif
}

#if GROUP_SIZE == 1

#define count_one(counter) (++*(counter))

INLINE Key combined_bits(__local SortState* state, Key bits) {
    return bits;
}

INLINE void distribute(__local SortState* state, const __global Entry* from, __global Entry* to, int count,
                       int shift) {
    for (int i = 0; i < count; ++i) {
        const Entry entry = from[i];
        to[state->next[entry.key >> shift & (DIGITS - 1)]++] = entry;
    }
}

#else

#define count_one atomic_inc

INLINE Key combined_bits(__local SortState* state, Key bits) {
    EACH_OF_GROUP(i, 2) state->differing_bits[i] = 0;
    group_barrier();
    atomic_or(&state->differing_bits[0], (u32)bits);
    atomic_or(&state->differing_bits[1], (u32)((u64)bits >> 32));
    group_barrier();
    return (Key)((u64)state->differing_bits[1] << 32 | state->differing_bits[0]);
}

// Each round moves an entry for each work-item. Those with the same digit line up in the items' order.
INLINE void distribute(__local SortState* state, const __global Entry* from, __global Entry* to, int count,
                       int shift) {
    const int item = get_local_id(0), own_word = item / 32;
    const u32 own_bit = 1u << item % 32;
    EACH_OF_GROUP(digit, DIGITS) {
        for (int word = 0; word < PEER_WORDS; ++word) state->peers[word][digit] = 0;
    }
    Entry upcoming = from[min(item, count - 1)];
    for (int first = 0; first < count; first += GROUP_SIZE) {
        const Entry entry = upcoming;
        upcoming = from[min(first + GROUP_SIZE + item, count - 1)];
        const int digit = entry.key >> shift & (DIGITS - 1);
        group_barrier();
        atomic_or(&state->peers[own_word][digit], own_bit);
        group_barrier();
        u32 slot = state->next[digit], later_peers = 0;
        UNROLL
        for (int word = 0; word < PEER_WORDS; ++word) {
            const u32 peers = state->peers[word][digit];
            const u32 earlier = word < own_word ? ~0u : word == own_word ? own_bit - 1 : 0;
            slot += popcount(peers & earlier);
            later_peers |= peers & ~earlier & (word == own_word ? ~own_bit : ~0u);
        }
        if (first + item < count) to[slot] = entry;
        group_barrier();
        if (later_peers == 0) {
            state->next[digit] = slot + 1;
            UNROLL
            for (int word = 0; word < PEER_WORDS; ++word) state->peers[word][digit] = 0;
        }
    }
}

#endif

INLINE void sort_by_digit(__local SortState* state, const __global Entry* from, __global Entry* to, int count,
                          int shift) {
    EACH_OF_GROUP(digit, DIGITS) state->next[digit] = 0;
    share_with_group();
    _Pragma("unroll 4") EACH_OF_GROUP(i, count) count_one(&state->next[from[i].key >> shift & (DIGITS - 1)]);
    share_with_group();
    if (get_local_id(0) == 0) {
        for (u32 digit = 0, total = 0; digit < DIGITS; ++digit) {
            const u32 entries = state->next[digit];
            state->next[digit] = total;
            total += entries;
        }
    }
    distribute(state, from, to, count, shift);
    share_with_group();
}

// `entries` has two halves of `capacity`, and the input is in the first. Returns the half that holds the
// result. Bits are passed over unless some work-item names them in `differing_bits`.
INLINE int sort_entries(__local SortState* state, __global Entry* entries, int capacity, int count,
                        Key differing_bits) {
    int side = 0;
    for (Key left = combined_bits(state, differing_bits); left != 0; side ^= 1) {
        const int shift = popcount((Key)(~left & (left - 1)));
        sort_by_digit(state, entries + side * capacity, entries + (side ^ 1) * capacity, count, shift);
        left &= ~((Key)(DIGITS - 1) << shift);
    }
    share_with_group();
    return side;
}
