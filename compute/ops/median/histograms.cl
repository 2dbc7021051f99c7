// Rank filters of u8 boxes on a CPU, from a histogram of each column (Perreault and Hébert). The histograms
// are cumulative: the answer is then the number of bins that do not pass the rank, found without a branch.

#include "kernels/lanes.cl"

// A histogram is this many vectors of bytes.
#define PARTS (256 / LANES)
#define EACH_PART(part) \
    UNROLL              \
    for (int part = 0; part < PARTS; ++part)

DECLARE_VECTOR(BytePairs, u16, LANES / 2);
DECLARE_VECTOR(Counts, i16, LANES / 2);
DECLARE_VECTOR(Quads, u64, LANES / 8);

// The twin of BoxWindow.
typedef struct {
    int radius_x, radius_y, radius_z, rank;
} Window;

typedef struct {
    Samples parts[PARTS];
} Column;

// A window's counts less rank + 1, so that their signs tell whether they have passed it.
typedef struct {
    Counts even[PARTS], odd[PARTS];
} Excess;

// Counts the samples of a box's depth around `at` in or out.
INLINE void count_samples(Column* column, const __global Sample* at, int radius_z, i64 slice_stride,
                          Sample step) {
    Samples values;
    EACH_LANE(i) values[i] = i;
    for (int z = -radius_z; z <= radius_z; ++z) {
        const Samples sample = at[z * slice_stride];
        EACH_PART(i) {
            column->parts[i] =
                values + (Sample)(i * LANES) >= sample ? column->parts[i] + step : column->parts[i];
        }
    }
}

INLINE void add_column(Excess* excess, const Column* column, i16 factor) {
    EACH_PART(i) {
        const BytePairs pairs = REINTERPRET(BytePairs, column->parts[i]);
        excess->even[i] += REINTERPRET(Counts, pairs & (u16)255) * factor;
        excess->odd[i] += REINTERPRET(Counts, pairs >> (u16)8) * factor;
    }
}

INLINE Sample negative_bins(const Excess* excess) {
    Counts signs = 0;
    EACH_PART(i) signs -= (excess->even[i] >> (i16)15) + (excess->odd[i] >> (i16)15);
    // Four lanes are added at a time, and the product gathers those four in its highest.
    const Quads quads = REINTERPRET(Quads, signs);
    u64 sums = 0;
    UNROLL
    for (int i = 0; i < LANES / 8; ++i) sums += quads[i];
    return sums * 0x0001000100010001 >> 48;
}

// A work-item filters TILE_WIDTH columns of `rows` rows.
KERNEL select_by_histograms(INPUT(Sample, in), OUTPUT(Sample, out), const Window window, int rows) {
    const int left = get_global_id(0) * TILE_WIDTH, top = get_global_id(1) * rows, plane = get_global_id(2);
    const int span = 2 * window.radius_x, width = min(TILE_WIDTH, out.width - left) + span;
    const i64 to_last_row = (i64)2 * window.radius_y * in.pitch;
    const __global Sample* first_row = AT(in, plane, left - window.radius_x, top - window.radius_y);

    // Between output rows, the columns lack the window's last row.
    Column columns[TILE_WIDTH + 2 * 255];
    for (int x = 0; x < width; ++x) {
        Column column = {0};
        for (i64 at = 0; at < to_last_row; at += in.pitch)
            count_samples(&column, first_row + at + x, window.radius_z, in.slice_stride, 1);
        columns[x] = column;
    }
    for (int y = top; y < min(top + rows, out.height); ++y, first_row += in.pitch) {
        __global Sample* to = AT(out, plane, left, y);
        Excess excess;
        EACH_PART(i) excess.even[i] = excess.odd[i] = (i16)~window.rank;
        for (int x = -span; x < width; ++x) {
            if (x + span < width) {
                Column entering = columns[x + span];
                count_samples(&entering, first_row + to_last_row + x + span, window.radius_z, in.slice_stride,
                              1);
                columns[x + span] = entering;
                add_column(&excess, &entering, 1);
                if (x >= 0) to[x] = negative_bins(&excess);
            }
            if (x >= 0) {
                Column leaving = columns[x];
                add_column(&excess, &leaving, -1);
                count_samples(&leaving, first_row + x, window.radius_z, in.slice_stride, (Sample)-1);
                columns[x] = leaving;
            }
        }
    }
}
