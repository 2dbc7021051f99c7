// On a GPU, running sums along x, and with SUMS_DOWN the summed-area table.
//
// A group crosses its band in chunks of GROUP_SIZE × LANES columns, ROWS rows at a time. It has a run of 32
// items for each of those rows, which scans the sums of all the items' vectors in that row.

#define SCAN_WIDTH 32
#include "kernels/scan.cl"
#include "ops/sums/course.cl"

DEFINE_SCAN(sums, Sum, sum_plus)

// The gaps put the entries that a run reads at once into different banks.
#define entry_at(row, item) ((row) * (GROUP_SIZE + GROUP_SIZE / 16) + (item) + (item) / 16)

// The batch number under which the row above the band is carried.
#define TOP_BATCH 31

// Replaces each entry by the sum of all before it in its row. Item i of a run keeps the total of its row of
// batch i in `kept`, and `carries` holds those from before this chunk.
INLINE void scan_entries(__local Sum* entries, __local Sum* slots, const __local Sum* carries, Sum* kept,
                         u32 batch) {
    const u32 row = get_local_id(0) / 32, lane = get_local_id(0) % 32;
    group_barrier();
    Sum before[ROWS], own = NO_SUM, total;
    UNROLL
    for (int i = 0; i < ROWS; ++i) {
        before[i] = own;
        own = sum_plus(own, entries[entry_at(row, lane * ROWS + i)]);
    }
    const Sum left = sum_plus(carries[32 * row + batch], sums_before(own, NO_SUM, slots, &total));
    UNROLL
    for (int i = 0; i < ROWS; ++i) entries[entry_at(row, lane * ROWS + i)] = sum_plus(left, before[i]);
    *kept = sum_plus(*kept, lane == batch ? total : NO_SUM);
    group_barrier();
}

INLINE Sum sum_of_lanes(Samples samples) {
    Partial sum = partial_of(samples[0]);
    UNROLL
    for (int i = 1; i < LANES; ++i) sum = partial_plus(sum, partial_of(samples[i]));
    return sum_of_partial(sum);
}

// `above` is the table's previous row, and becomes this one.
INLINE Totals totals_from(Sum left, Samples samples, Sum* above) {
    Totals totals;
    EACH_LANE(i) {
        Sum sum = advance(&left, sum_of(samples[i]));
        if (SUMS_DOWN) sum = advance(above + i, sum);
        totals[i] = total_of(sum);
    }
    return totals;
}

RESIDENT_KERNEL(512 / GROUP_SIZE) sum_across(RUNNING_SUM) {
    LOCAL_ARRAY Sum entries[entry_at(ROWS, 0)];
    LOCAL_ARRAY Sum carries[GROUP_SIZE];
    LOCAL_ARRAY Sum slots[SCAN_SLOTS];
    const Band band = OWN_BAND;
    const u32 item = get_local_id(0);

    Sum kept = NO_SUM;
    for (int chunk = 0; chunk < in.width; chunk += GROUP_SIZE * LANES) {
        carries[item] = kept;
        const bool is_inside = chunk + item * LANES < in.width;
        const int x = is_inside ? chunk + item * LANES : 0;
        Samples batch[ROWS];
        load_batch(batch, band, course.in_step, x, 0);

        Sum above[LANES];
        if (SUMS_DOWN) {
            Sum own = NO_SUM;
            EACH_LANE(i) above[i] = advance(&own, band.has_top ? band.top[x + i] : NO_SUM);
            UNROLL
            for (int row = 0; row < ROWS; ++row) entries[entry_at(row, item)] = own;
            scan_entries(entries, slots, carries, &kept, TOP_BATCH);
            EACH_LANE(i) above[i] = sum_plus(above[i], entries[entry_at(0, item)]);
        }
        __global Total* to = band.to + x;
        for (int y = 0; y < (SUMS_DOWN ? band.rows : 1); y += ROWS) {
            Samples next[ROWS];
            if (SUMS_DOWN) load_batch(next, band, course.in_step, x, y + ROWS);
            UNROLL
            for (int row = 0; row < ROWS; ++row) entries[entry_at(row, item)] = sum_of_lanes(batch[row]);
            scan_entries(entries, slots, carries, &kept, y / ROWS);
            UNROLL
            for (int row = 0; row < ROWS; ++row, to += course.out_step) {
                const Totals totals = totals_from(entries[entry_at(row, item)], batch[row], above);
                if (is_inside && y + row < band.rows) STORE_LANES(Totals, to, totals);
                if (SUMS_DOWN) batch[row] = next[row];
            }
        }
    }
}
