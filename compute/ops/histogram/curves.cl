// Turns each histogram into a curve: the share of the samples that lies before each edge of its bins.

#include "kernels/sample.cl"
#include "kernels/scan.cl"
#include "ops/sums/wide.cl"

typedef struct {
    Widest all, in_first_used_bin;
} Count;

INLINE Count joined(Count earlier, Count later) {
    const Count both = {earlier.all + later.all,
                        earlier.all > 0 ? earlier.in_first_used_bin : later.in_first_used_bin};
    return both;
}
DEFINE_SCAN(counts, Count, joined)

INLINE Count count_between(const __global u64* counts, int begin, int end, Widest limit) {
    Count count = {0, 0};
    for (int bin = begin; bin < end; ++bin) {
        const Widest clipped = min((Widest)counts[bin], limit);
        const Count own = {clipped, clipped};
        count = joined(count, own);
    }
    return count;
}

// No bin counts for more than `clip` times the mean; the excess is spread over all. With `drops_first`, the
// least sample comes to 0. A histogram with nothing to spread gets the line of `plain_start` and
// `plain_step`.
KERNEL make_curves(const __global u64* counts, int bins, const Widest clip, int drops_first,
                   const Widest plain_start, const Widest plain_step, __global Real* curves) {
    LOCAL_ARRAY Count slots[SCAN_SLOTS];
    counts += (i64)get_group_id(0) * bins;
    curves += (i64)get_group_id(0) * (bins + 1);
    const int share = (bins + GROUP_SIZE) / GROUP_SIZE, begin = get_local_id(0) * share;
    const int end = min(begin + share, bins);
    const Count none = {0, 0};

    const Count whole = counts_of_group(count_between(counts, begin, end, INFINITY), none, slots);
    const Widest limit = clip * whole.all / bins, dropped = drops_first ? whole.in_first_used_bin : 0;
    Count kept;
    Widest before = counts_before(count_between(counts, begin, end, limit), none, slots, &kept).all;

    const Widest spread = (whole.all - kept.all) / bins, scale = 1 / (whole.all - dropped);
    for (int edge = begin; edge < min(begin + share, bins + 1); ++edge) {
        curves[edge] = whole.all > dropped ? (before + spread * edge - dropped) * scale
                                           : plain_start + plain_step * edge;
        if (edge < bins) before += min((Widest)counts[edge], limit);
    }
}
