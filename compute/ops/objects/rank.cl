// Counts the bits that are set before each word. The first launch, without `before`, leaves each group's
// count in totals[1 + group]; the second adds those up, and leaves the count of all in totals[0].

#include "kernels/scan.cl"

#define ITEM_WORDS 4

DEFINE_SCAN(sum, u32, PLUS)

KERNEL rank_bits(const __global u32* restrict words, const u32 count, const u32 group_words,
                 __global u32* totals, __global u32* restrict before) {
    LOCAL_ARRAY u32 slots[SCAN_SLOTS];
    const u32 group = get_group_id(0), item = get_local_id(0);
    u32 carry = 0;
    for (u32 earlier = item; before && earlier < group; earlier += GROUP_SIZE) carry += totals[1 + earlier];
    carry = sum_of_group(carry, 0, slots);

    const u32 end = min((group + 1) * group_words, count);
    for (u32 start = group * group_words; start < end; start += GROUP_SIZE * ITEM_WORDS) {
        const u32 first = start + item * ITEM_WORDS;
        u32 within[ITEM_WORDS], own = 0, all;
        UNROLL
        for (int i = 0; i < ITEM_WORDS; ++i) {
            within[i] = own;
            if (first + i < end) own += popcount(words[first + i]);
        }
        const u32 earlier = carry + sum_before(own, 0, slots, &all);
        carry += all;
        UNROLL
        for (int i = 0; i < ITEM_WORDS; ++i) {
            if (before && first + i < end) before[first + i] = earlier + within[i];
        }
    }
    if (item == 0 && !before) totals[1 + group] = carry;
    if (item == 0 && before && end == count) totals[0] = carry;
}
