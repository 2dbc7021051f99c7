// Histograms. A group counts in local memory and adds to the totals once, at its end.
//
// Each counter has as many copies as fit, so that neighbouring work-items, or on a CPU samples, do not
// wait for each other whatever the data. Bins that do not fit are cut into windows, one for each row of
// groups.

#include "ops/histogram/bins.cl"
#include "ops/histogram/walk.cl"

// Bytes are counted by value, and only the 256 sums are put into bins.
#define COUNTS_VALUES (SAMPLE_BYTES == 1)

struct Tally {
    Bins bins;
    __local u32* counters;
    u32 window_size, copies;
};

// What is not counted goes to a spare counter after the window, which costs less than a branch.
INLINE u32 slot_of(const Tally* tally, Unpacked sample, bool is_chosen) {
    const u32 slot = COUNTS_VALUES ? (u32)sample : min(bin_of(&tally->bins, sample), tally->window_size);
    return is_chosen ? slot : tally->window_size;
}

#if GPU_SHAPED

INLINE void take(Tally* tally, Packed samples, const __global Sample* at, u32 chosen) {
    u32 slots[LANES];
    EACH_LANE(i) slots[i] = slot_of(tally, packed_lane(samples, i), chosen >> i & 1);
    EACH_LANE(i) atomic_inc(tally->counters + slots[i] * tally->copies);
}

#else

INLINE __local u32* counter_of(const Tally* tally, Sample sample, bool is_chosen, int lane) {
    return tally->counters + slot_of(tally, sample, is_chosen) * COPIES_ON_CPU + lane % COPIES_ON_CPU;
}

INLINE void take(Tally* tally, Packed samples, const __global Sample* at, u32 chosen) {
    const Sample first = at[0];
    if (chosen != ALL_LANES || ((first != at[LANES / 2]) | (first != at[LANES - 1]))) {
        EACH_LANE(i) * counter_of(tally, at[i], chosen >> i & 1, i) += 1;
        return;
    }
    // A value that fills most lanes is counted once: a CPU is slow at increments that only often collide.
    u32 others = 0;
    _Pragma("clang loop vectorize(enable) unroll(disable)") for (int i = 0; i < LANES; ++i) others |=
        (u32)(at[i] != first) << i;
    *counter_of(tally, first, true, 0) += LANES - __builtin_popcount(others);
    for (; others; others &= others - 1) *counter_of(tally, at[__builtin_ctz(others)], true, 0) += 1;
}

#endif

INLINE void add_to_total(__global u64* total, u32 count) {
#if PTX_ARCHITECTURE
    asm volatile("red.global.add.u64 [%0], %1;" : : "l"(total), "l"((u64)count) : "memory");
#else
    // OpenCL does not promise 64-bit atomics.
    __global u32* halves = (__global u32*)total;
    if (atomic_add(halves, count) > ~count) atomic_inc(halves + 1);
#endif
}

// The twin of Shares. Rows of groups count the windows of each cell, from `first_row` on.
typedef struct {
    u32 windows, window_size, copies;
    int first_result, first_row;
    int cells_across, cells_down, image_width, image_height;
} Shares;

// The part of `whole` that lies in a cell.
INLINE Layout part_in_cell(Layout whole, const Shares shares, int cell) {
    const i64 column = cell % shares.cells_across, row = cell / shares.cells_across;
    const int left = column * shares.image_width / shares.cells_across;
    const int right = (column + 1) * shares.image_width / shares.cells_across;
    const int top = row * shares.image_height / shares.cells_down;
    const int bottom = (row + 1) * shares.image_height / shares.cells_down;
    Layout part = whole;
    part.x = max(left, whole.x);
    part.y = max(top, whole.y);
    part.width = max(min(right, whole.x + whole.width) - part.x, 0);
    part.height = part.width > 0 ? max(min(bottom, whole.y + whole.height) - part.y, 0) : 0;
    part.offset += (i64)(part.y - whole.y) * whole.pitch + part.x - whole.x;
    return part;
}

KERNEL count_samples(SELECTION, BIN_RULE, __global u64* totals, const Shares shares) {
    SCRATCH(u32, counters);
    const u32 item = get_local_id(0), copies = shares.copies, row = shares.first_row + get_group_id(1);
    const u32 cells = shares.cells_across * shares.cells_down, cell = row / shares.windows;
    const u32 window_start = row % shares.windows * shares.window_size;
    u32 window_size = shares.window_size;
    if (!COUNTS_VALUES) window_size = min(window_size, layout.bins - window_start);
    for (u32 i = item; i < (window_size + 1) * copies; i += GROUP_SIZE) counters[i] = 0;
    group_barrier();

    Tally tally = {BINS_FROM_RULE(window_start, COUNTS_VALUES ? layout.bins : window_size),
                   counters + (item & (copies - 1)), window_size, copies};
    walk(&tally, in_samples, cells > 1 ? part_in_cell(in, shares, cell) : in, mask_samples, mask, spans,
         planes);
    group_barrier();

    totals += ((u64)(shares.first_result + get_group_id(2)) * cells + cell) * layout.bins;
    for (u32 slot = item; slot < window_size; slot += GROUP_SIZE) {
        u32 count = 0;
        // Each item starts at another copy, and so in another bank.
        for (u32 copy = 0; copy < copies; ++copy)
            count += counters[slot * copies + ((copy + item) & (copies - 1))];
        const u32 bin = COUNTS_VALUES ? bin_of(&tally.bins, (Sample)slot) : window_start + slot;
        if (count > 0 && bin < layout.bins) add_to_total(totals + bin, count);
    }
}
