// Shows each selected sample to one work-item. The twin of selection.hpp.
// The including file defines struct Tally and take(). The grid's depth counts the results.

#include "kernels/packed_lanes.cl"

#define ALL_LANES (~0u >> (32 - LANES))

typedef struct Tally Tally;

// Bit i of `chosen` is set if lane i is selected. A CPU reads single lanes faster from `at`, where they came
// from.
INLINE void take(Tally* tally, Packed samples, const __global Sample* at, u32 chosen);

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

INLINE void take_chosen(Tally* tally, Packed samples, const __global Sample* at, u32 chosen) {
    if (chosen == ALL_LANES) {
        take(tally, samples, at, ALL_LANES);
    } else if (chosen) {
        take(tally, samples, at, chosen);
    }
}

INLINE Span selected_columns(const Layout in, const __global Span* spans, int y) {
    Span columns = {0, y < in.height ? in.width : 0};
    if (spans && y < in.height) {
        const Span valid = spans[in.y + y];
        columns.begin = max(valid.begin - in.x, 0);
        columns.end = min(valid.end - in.x, in.width);
    }
    return columns;
}

// The group's share of some pieces of work, which starts at a multiple of `grain`.
INLINE Span own_share(u32 pieces, u32 grain) {
    const u32 groups = get_num_groups(0),
              share = ((pieces + groups - 1) / groups + grain - 1) / grain * grain;
    const Span own = {get_group_id(0) * share, min((u32)(get_group_id(0) + 1) * share, pieces)};
    return own;
}

#if GPU_SHAPED

// The groups share the strips, which are LANES columns by ROWS rows and start at aligned columns.
INLINE void walk(Tally* tally, SELECTION) {
    const int lead = in.x & (LANES - 1);
    const u32 across = (lead + in.width + LANES - 1) / LANES, down = (in.height + ROWS - 1) / ROWS;
    const Span own = own_share(across * down * planes, 32);

    for (u32 strip = own.begin + get_local_id(0); strip < (u32)own.end; strip += GROUP_SIZE) {
        const u32 band = strip / across, stacked = planes > 1 ? band / down : 0;
        const int x = (strip - band * across) * LANES - lead, y = (band - stacked * down) * ROWS;
        const int plane = get_group_id(2) + stacked, rows = in.height - y;
        const __global Sample* at = AT(in, plane, x, y);

        Packed samples[ROWS];
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            samples[row] = LOAD_LANES(Packed, at);
            at += row + 1 < rows ? in.pitch : 0;
        }
        const bool is_plain = !spans && rows >= ROWS;
        const u32 in_plain_rows = lanes_between(-x, in.width - x);
        UNROLL
        for (int row = 0; row < ROWS; ++row) {
            u32 chosen = in_plain_rows;
            if (!is_plain) {
                const Span columns = selected_columns(in, spans, y + row);
                chosen = lanes_between(columns.begin - x, columns.end - x);
            }
            if (HAS_MASK && chosen) chosen &= lanes_inside(AT(mask, plane, x, y + row));
            take_chosen(tally, samples[row], at, chosen);
        }
    }
}

#else

// The groups share the rows.
INLINE void walk(Tally* tally, SELECTION) {
    const Span own = own_share(in.height * planes, 1);
    for (int row = own.begin; row < own.end; ++row) {
        const int plane = get_group_id(2) + row / in.height, y = row % in.height;
        const __global Sample* from = AT(in, plane, 0, y);
        const __global MASK_TYPE* inside = AT(mask, plane, 0, y);
        const Span columns = selected_columns(in, spans, y);
        for (int x = columns.begin - ((in.x + columns.begin) & (LANES - 1)); x < columns.end; x += LANES) {
            const bool is_whole = x >= columns.begin && x + LANES <= columns.end;
            u32 chosen = is_whole ? ALL_LANES : lanes_between(columns.begin - x, columns.end - x);
            if (HAS_MASK) chosen &= lanes_inside(inside + x);
            take_chosen(tally, LOAD_LANES(Packed, from + x), from + x, chosen);
        }
    }
}

#endif

// Where a group's partial result goes.
INLINE u32 partial_index() {
    return get_group_id(2) * get_num_groups(0) + get_group_id(0);
}
