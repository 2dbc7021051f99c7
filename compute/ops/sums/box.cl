// Sums over square windows, at a cost independent of their size. The twin of box_sums.hpp.
//
// A group walks down a band and keeps the sums of its columns, adding the row that enters the window and
// taking off the one that leaves. A window's sum is then the difference of two running sums across those.
//
// The including file defines first:
//   Box, NO_BOX, box_plus and box_minus    what is summed
//   BOX_IS_EXACT                           whether a difference of sums loses nothing
//   Result and Settings                    the output's samples, and what the next two need
//   box_of(sample, settings), result_of(box, centre, settings)
//   box_spoils(sample)                     whether adding the sample and taking it off changes a sum

#include "kernels/packed_lanes.cl"
#include "kernels/scan.cl"

DEFINE_SCAN(boxes, Box, box_plus)
DECLARE_VECTOR(Results, Result, LANES);

// A work-item has COLUMNS adjacent columns: on a GPU one vector, and on a CPU all of its group's.
#if GPU_SHAPED
typedef Packed Row;
#define in_row packed_lane
typedef Results ResultRow;
#define EACH_COLUMN(i, count) EACH_LANE(i)
#define UNROLL_LOADS _Pragma("unroll 8")
#define load_row(at) LOAD_LANES(Packed, at)
#define begin_results(at) ((Results)(Result)0)
#define store_results(at, results) STORE_LANES(Results, at, results)
// Interleaved, so that neighbouring items reach neighbouring banks.
#define slot_of(column) ((u32)(column) % COLUMNS * GROUP_SIZE + (u32)(column) / COLUMNS)
#else
typedef const __global Sample* Row;
typedef __global Result* ResultRow;
#define EACH_COLUMN(i, count) for (int i = 0; i < (count); ++i)
#define UNROLL_LOADS
#define load_row(at) (at)
#define in_row(row, column) (row)[column]
#define begin_results(at) (at)
#define store_results(at, results)
#define slot_of(column) (column)
#endif

// The twin of BoxLayout. A group reads `lead` columns before the `stride` that it writes.
typedef struct {
    int radius, lead, stride, band_length;
} BoxLayout;

#define BOX_SUMS INPUT(Sample, in), OUTPUT(Result, out), const BoxLayout layout
#define PASS_BOX_SUMS in_samples, in, out_samples, out, layout
#define DECLARE_BOX_MEMORY LOCAL_ARRAY Box running[GROUP_SIZE * COLUMNS + SCAN_SLOTS]

// Returns whether a sample from `first` up to `end` spoils its sum.
INLINE bool add_row(Box* columns, Row row, int first, int end, const Settings settings) {
    bool is_spoilt = false;
    EACH_COLUMN(i, end) {
        columns[i] = box_plus(columns[i], box_of(in_row(row, i), settings));
        is_spoilt |= (i >= first) & (i < end) & box_spoils(in_row(row, i));
    }
    return is_spoilt;
}

// Returns whether the results can be trusted, as far as this item has seen.
INLINE bool sum_boxes(BOX_SUMS, const Settings settings, __local Box* running) {
    const int item = get_local_id(0), plane = get_group_id(2), radius = layout.radius;
    const int left = get_group_id(0) * layout.stride, right = min(left + layout.stride, out.width);
    const int top = get_group_id(1) * layout.band_length, rows = min(layout.band_length, out.height - top);

    // The item's columns start at x. Those from `first` up to `end` lie in some window; the rest are
    // arbitrary.
    const int x = left - layout.lead + item * COLUMNS;
    const int first = left - radius - x, end = min(right + radius - x, COLUMNS);
    const __global Sample* from = AT(in, plane, end > 0 ? x : left, top);
    const int out_x = left + item * COLUMNS, window_start = layout.lead - radius - 1;
    __local Box* own_sums = running + item;
    __global Result* to = AT(out, plane, out_x, top);
    const __global Sample* centres_at = AT(in, plane, out_x < right ? out_x : left, top);
    const __global Sample* leaving_at = from - (i64)radius * in.pitch;
    const __global Sample* entering_at = leaving_at;

    bool is_spoilt = false;
    Box columns[COLUMNS];
    EACH_COLUMN(i, end) columns[i] = NO_BOX;
    UNROLL_LOADS
    for (int y = 0; y < 2 * radius; ++y, entering_at += in.pitch)
        is_spoilt |= add_row(columns, load_row(entering_at), first, end, settings);

    Row entering = load_row(entering_at);
    for (int y = 0; y < rows; ++y, to += out.pitch, centres_at += in.pitch, leaving_at += in.pitch) {
        const Row leaving = load_row(leaving_at), centres = load_row(centres_at);
        is_spoilt |= add_row(columns, entering, first, end, settings);
        if (y + 1 < rows) entering_at += in.pitch;
        entering = load_row(entering_at);

        Box sum = NO_BOX, total;
        if (GROUP_SIZE > 1) {
            EACH_COLUMN(i, end) if (BOX_IS_EXACT || i >= first) sum = box_plus(sum, columns[i]);
            sum = boxes_before(sum, NO_BOX, running + GROUP_SIZE * COLUMNS, &total);
        }
        EACH_COLUMN(i, end) {
            if (BOX_IS_EXACT || i >= first) sum = box_plus(sum, columns[i]);
            own_sums[slot_of(i)] = sum;
        }
        group_barrier();

        if (out_x < right) {
            ResultRow results = begin_results(to);
            EACH_COLUMN(i, right - left) {
                const Box box = box_minus(own_sums[slot_of(window_start + i + 2 * radius + 1)],
                                          own_sums[slot_of(window_start + i)]);
                results[i] = result_of(box, in_row(centres, i), settings);
            }
            store_results(to, results);
        }
        EACH_COLUMN(i, end) columns[i] = box_minus(columns[i], box_of(in_row(leaving, i), settings));
        // A larger group waits in its next scan.
        if (GROUP_SIZE == 32) group_barrier();
    }
    return !is_spoilt;
}
