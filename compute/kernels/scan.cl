// Scans and reductions over a work-group: warp shuffles on NVIDIA, local memory elsewhere.
//
// DEFINE_SCAN(name, type, combine) defines, for an associative combine(earlier, later):
//
//   type name_before(type value, type identity, __local type* slots, type* total)
//       what the items before this one come to, and in `total` what all come to
//   type name_of_group(type value, type identity, __local type* slots)
//       only the total
//
// Every item of the group must make the call. `slots` holds SCAN_SLOTS values and is free again on return.
// `type` is a number or struct of whole 32-bit words. GROUP_SIZE is 1 or a multiple of 32.
// Define SCAN_WIDTH as 32 before the include for each run of 32 items to scan on its own.

#ifndef SCAN_WIDTH
#define SCAN_WIDTH GROUP_SIZE
#endif

#define PLUS(a, b) ((a) + (b))

INLINE int index_in_group() {
    return get_local_id(1) * GROUP_X + get_local_id(0);
}

#if GROUP_SIZE == 1

#define SCAN_SLOTS 1
#define DEFINE_PREFIX(name, type, combine)                                                   \
    INLINE type name##_before(type value, type identity, __local type* slots, type* total) { \
        *total = value;                                                                      \
        return identity;                                                                     \
    }

#elif PTX_ARCHITECTURE

#define SCAN_SLOTS (GROUP_SIZE / 32)

// The word that another lane of the warp holds: the one of that number, or the one that many before this.
INLINE u32 shuffled(u32 word, int lane, bool is_distance) {
    if (is_distance) {
        asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(word) : "r"(lane));
    } else {
        asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(lane));
    }
    return word;
}

#define DEFINE_PREFIX(name, type, combine)                                                   \
    INLINE type name##_shuffled(type value, int lane, bool is_distance) {                    \
        union {                                                                              \
            type whole;                                                                      \
            u32 words[sizeof(type) / 4];                                                     \
        } parts = {value};                                                                   \
        UNROLL                                                                               \
        for (int i = 0; i < sizeof(type) / 4; ++i)                                           \
            parts.words[i] = shuffled(parts.words[i], lane, is_distance);                    \
        return parts.whole;                                                                  \
    }                                                                                        \
    INLINE type name##_up_to_lane(type value, int lane, int lanes) {                         \
        UNROLL                                                                               \
        for (int distance = 1; distance < lanes; distance *= 2) {                            \
            const type earlier = name##_shuffled(value, distance, true);                     \
            if (lane >= distance) value = combine(earlier, value);                           \
        }                                                                                    \
        return value;                                                                        \
    }                                                                                        \
    INLINE type name##_before(type value, type identity, __local type* slots, type* total) { \
        const u32 lane = (u32)index_in_group() % 32, warp = (u32)index_in_group() / 32;      \
        const type running = name##_up_to_lane(value, lane, 32);                             \
        type before = name##_shuffled(running, 1, true);                                     \
        if (lane == 0) before = identity;                                                    \
        if (SCAN_WIDTH == 32) {                                                              \
            *total = name##_shuffled(running, 31, false);                                    \
            return before;                                                                   \
        }                                                                                    \
        if (lane == 31) slots[warp] = running;                                               \
        group_barrier();                                                                     \
        const type warps = name##_up_to_lane(slots[lane % SCAN_SLOTS], lane, SCAN_SLOTS);    \
        group_barrier();                                                                     \
        *total = name##_shuffled(warps, SCAN_SLOTS - 1, false);                              \
        const type earlier_warps = name##_shuffled(warps, warp - 1, false);                  \
        return warp > 0 ? combine(earlier_warps, before) : before;                           \
    }

#else

// A few items each scan one segment of the slots; then every item combines the segments' totals.
#define SCAN_SEGMENT 16
#define SCAN_SLOTS GROUP_SIZE
#define DEFINE_PREFIX(name, type, combine)                                                           \
    INLINE type name##_before(type value, type identity, __local type* slots, type* total) {         \
        const int item = index_in_group();                                                           \
        slots[item] = value;                                                                         \
        group_barrier();                                                                             \
        if (item < GROUP_SIZE / SCAN_SEGMENT) {                                                      \
            __local type* segment = slots + item * SCAN_SEGMENT;                                     \
            NO_UNROLL                                                                                \
            for (int i = 1; i < SCAN_SEGMENT; ++i) segment[i] = combine(segment[i - 1], segment[i]); \
        }                                                                                            \
        group_barrier();                                                                             \
        type all = identity, before = identity;                                                      \
        NO_UNROLL                                                                                    \
        for (int step = 0; step < SCAN_WIDTH; step += SCAN_SEGMENT) {                                \
            const int first = item / SCAN_WIDTH * SCAN_WIDTH + step;                                 \
            if (item == first) before = all;                                                         \
            if (item > first && item < first + SCAN_SEGMENT) before = combine(all, slots[item - 1]); \
            all = combine(all, slots[first + SCAN_SEGMENT - 1]);                                     \
        }                                                                                            \
        group_barrier();                                                                             \
        *total = all;                                                                                \
        return before;                                                                               \
    }

#endif

#define DEFINE_SCAN(name, type, combine)                                          \
    DEFINE_PREFIX(name, type, combine)                                            \
    INLINE type name##_of_group(type value, type identity, __local type* slots) { \
        type total;                                                               \
        name##_before(value, identity, slots, &total);                            \
        return total;                                                             \
    }
