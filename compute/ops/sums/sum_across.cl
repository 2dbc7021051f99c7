// On a GPU, running sums along x, and with SUMS_DOWN the summed-area table.
//
// A group crosses its band in chunks of GROUP_SIZE × LANES columns. It scans each row of a chunk, and item i
// carries the total of row i to the next chunk.

#include "kernels/scan.cl"
#include "ops/sums/course.cl"

DEFINE_SCAN(sums, Sum, sum_plus)
DEFINE_SCAN(partials, Partial, partial_plus)

// The table's row above the band: the running sums of the band's top. Returns the carry for the next chunk.
INLINE Sum scan_top(Sum* above, const Band band, int x, bool is_inside, int exclusive, Sum carry,
                    __local Sum* slots) {
    Sum own = NO_SUM, total;
    EACH_LANE(i) {
        const Sum before = own;
        if (is_inside && band.index > 0) own = sum_plus(own, band.top[x + i]);
        above[i] = exclusive ? before : own;
    }
    const Sum left = sum_plus(carry, sums_before(own, NO_SUM, slots, &total));
    EACH_LANE(i) above[i] = sum_plus(above[i], left);
    return sum_plus(carry, total);
}

// Returns the total of the row's chunk.
INLINE Partial scan_row(Sum* running, Samples samples, int exclusive, Sum carry, __local Partial* slots) {
    Partial own = NO_PARTIAL, total, within[LANES];
    EACH_LANE(i) {
        const Partial before = own;
        own = partial_plus(own, partial_of(samples[i]));
        within[i] = exclusive ? before : own;
    }
    const Sum left = sum_plus(carry, sum_of_partial(partials_before(own, NO_PARTIAL, slots, &total)));
    EACH_LANE(i) running[i] = sum_plus(left, sum_of_partial(within[i]));
    return total;
}

KERNEL sum_across(RUNNING_SUM) {
    LOCAL_ARRAY Sum slots[SCAN_SLOTS];
    LOCAL_ARRAY Sum carries[GROUP_SIZE];
    const Band band = OWN_BAND;
    const int item = get_local_id(0);

    Sum top_carry = NO_SUM, own_row_carry = NO_SUM;
    for (int chunk = 0; chunk < in.width; chunk += GROUP_SIZE * LANES) {
        carries[item] = own_row_carry;
        group_barrier();
        const int x = chunk + item * LANES;
        const bool is_inside = x < in.width;
        Sum above[LANES];
        if (SUMS_DOWN) top_carry = scan_top(above, band, x, is_inside, course.exclusive, top_carry, slots);

        for (int y = 0; y < band.rows; y += ROWS) {
            Samples batch[ROWS];
            load_batch(batch, band, course.in_step, is_inside ? x : 0, y);
            UNROLL
            for (int row = 0; row < ROWS; ++row) {
                Sum running[LANES];
                const Partial total = scan_row(running, batch[row], course.exclusive, carries[y + row],
                                               (__local Partial*)slots);
                own_row_carry = sum_plus(own_row_carry, sum_of_partial(item == y + row ? total : NO_PARTIAL));
                Totals totals;
                EACH_LANE(i) {
                    if (SUMS_DOWN) {
                        const Sum before = above[i];
                        above[i] = sum_plus(before, running[i]);
                        running[i] = course.exclusive ? before : above[i];
                    }
                    totals[i] = total_of(running[i]);
                }
                if (is_inside && y + row < band.rows)
                    STORE_LANES(Totals, band.to + x + (y + row) * course.out_step, totals);
            }
        }
    }
}
