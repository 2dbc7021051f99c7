// Windows within 3×3, in registers. CELLS has a bit for each cell, row by row.

#include "ops/morphology/extremes.cl"

// Rows of the window that are alike come to the same expression, which the compiler evaluates once.
INLINE Ordered best_of_row(const __global Sample* at, int cells) {
    Ordered best = NEUTRAL;
    if (cells & 2) best = better(best, load_ordered(at, 0));
    if (cells & 1) best = better(best, load_ordered(at, -1));
    if (cells & 4) best = better(best, load_ordered(at, 1));
    return best;
}

KERNEL small_window(INPUT(Sample, in), INPUT(Sample, other), OUTPUT(Sample, out), int result) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    const __global Sample* from = AT(in, strip.plane, out.x - in.x + strip.x, strip.y);

    Ordered best[ROWS];
    EACH_ROW(row) {
        best[row] = NEUTRAL;
        UNROLL
        for (int dy = -1; dy <= 1; ++dy) {
            const int cells = CELLS >> 3 * (dy + 1) & 7, last = strip.rows - 1 + (CELLS >> 6 != 0);
            const int y = row + dy < 0 ? -1 : min(row + dy, last);
            if (cells) best[row] = better(best[row], best_of_row(from + y * in.pitch, cells));
        }
    }
    store_block(best, result, strip, other_samples, other, out_samples, out);
}
