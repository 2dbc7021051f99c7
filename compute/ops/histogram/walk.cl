// Shows each selected sample to one work-item. The twin of selection.hpp.
// The including file defines struct Tally and take(). The grid's depth counts the results.

#include "kernels/lanes.cl"

#define ALL_LANES (~0u >> (32 - LANES))

typedef struct Tally Tally;

// Bit i of `chosen` is set if lane i is selected.
INLINE void take(Tally* tally, Samples samples, u32 chosen);

// `spans` is null where every pixel is valid. Each result pools `planes` planes.
#define SELECTION INPUT(Sample, in), INPUT(MASK_TYPE, mask), const __global Span *spans, int planes
#define PASS_SELECTION in_samples, in, mask_samples, mask, spans, planes

DECLARE_VECTOR(MaskSamples, MASK_TYPE, LANES);

INLINE u32 lanes_between(int begin, int end) {
    return begin < LANES && end > 0 ? ALL_LANES << max(begin, 0) & ALL_LANES >> max(LANES - end, 0) : 0;
}

INLINE u32 lanes_inside(const __global MASK_TYPE* mask) {
    const MaskSamples values = LOAD_LANES(MaskSamples, mask);
    u32 inside = 0;
    EACH_LANE(i) inside |= (u32)(values[i] > 0 || values[i] < 0) << i;
    return inside;
}

// The groups along x share the strips, which are LANES columns by ROWS rows and start at aligned columns.
INLINE void walk(Tally* tally, SELECTION) {
    const int lead = in.x & (LANES - 1);
    const u32 across = (lead + in.width + LANES - 1) / LANES, down = (in.height + ROWS - 1) / ROWS;
    const u32 strips = across * down * planes, groups = get_num_groups(0);
    const u32 share = ((strips + groups - 1) / groups + STRIP_MULTIPLE - 1) / STRIP_MULTIPLE * STRIP_MULTIPLE;
    const u32 first = get_group_id(0) * share, end = min(first + share, strips);

    for (u32 strip = first + get_local_id(0); strip < end; strip += GROUP_SIZE) {
        const u32 band = strip / across, stacked = planes > 1 ? band / down : 0;
        const int x = (strip - band * across) * LANES - lead, y = (band - stacked * down) * ROWS;
        const int plane = get_group_id(2) + stacked, rows = in.height - y;
        const __global Sample* at = AT(in, plane, x, y);

        Samples samples[ROWS];
        UNROLL
        for (int row = 0; row < ROWS; ++row)
            samples[row] = LOAD_LANES(Samples, at + min(row, rows - 1) * in.pitch);

        const u32 columns = lanes_between(-x, in.width - x);
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            u32 chosen = row < rows ? columns : 0;
            if (spans && chosen) {
                const Span valid = spans[in.y + y + row];
                chosen &= lanes_between(valid.begin - in.x - x, valid.end - in.x - x);
            }
            if (HAS_MASK && chosen) chosen &= lanes_inside(AT(mask, plane, x, y + row));
            if (chosen == ALL_LANES) {
                take(tally, samples[row], ALL_LANES);
            } else if (chosen) {
                take(tally, samples[row], chosen);
            }
        }
    }
}

// Where a group's partial result goes.
INLINE u32 partial_index() {
    return get_group_id(2) * get_num_groups(0) + get_group_id(0);
}
