// The sums of the samples' distances from a centre, and of their squares, that each group sees.

#include "kernels/scan.cl"
#include "ops/histogram/walk.cl"
#include "ops/sums/wide.cl"

typedef struct {
    Wide sum, squares;
} Sums;

INLINE Sums added(Sums a, Sums b) {
    const Sums both = {wide_plus(a.sum, b.sum), wide_plus(a.squares, b.squares)};
    return both;
}
DEFINE_SCAN(sums, Sums, added)

struct Tally {
    Widest centre;
    Sums sums;
};

INLINE void take(Tally* tally, Packed samples, const __global Sample* at, u32 chosen) {
    Widest sum = 0, squares = 0;
    EACH_LANE(i) {
        const Widest distance = (chosen >> i & 1) && !is_missing(packed_lane(samples, i))
                                    ? (Widest)packed_lane(samples, i) - tally->centre
                                    : 0;
        sum += distance;
        squares += distance * distance;
    }
    const Sums own = {wide_of(sum), wide_of(squares)};
    tally->sums = added(tally->sums, own);
}

KERNEL sum_moments(SELECTION, const Widest centre, __global Widest* partials) {
    LOCAL_ARRAY Sums slots[SCAN_SLOTS];
    const Sums none = {wide_of(0), wide_of(0)};
    Tally tally = {centre, none};
    walk(&tally, PASS_SELECTION);

    const Sums all = sums_of_group(tally.sums, none, slots);
    if (get_local_id(0) == 0) {
        partials[2 * partial_index()] = value_of_wide(all.sum);
        partials[2 * partial_index() + 1] = value_of_wide(all.squares);
    }
}
