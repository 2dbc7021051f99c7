// A sweep on a CPU. A work-item keeps the line and the result of ROWS rows of a tile in its first-level
// cache, and reads the line's columns unaligned.

#include "ops/morphology/extremes.cl"

#define TILE_VECTORS (TILE_COLUMNS / LANES)
#define LINE_VECTORS (TILE_VECTORS + MAX_REACH / LANES + 1)

INLINE void take_columns(Ordered* best, const __global Stroke* stroke, const __global Stroke* end,
                         const Sample* line) {
    typedef Ordered __attribute__((aligned(SAMPLE_BYTES))) Unaligned;
    for (; stroke < end; ++stroke) {
        NO_UNROLL
        for (int x = stroke->x; x < stroke->x + stroke->count; ++x) {
            EACH_ROW(row)
            best[row] = better(best[row], *(const Unaligned*)(line + row * LINE_VECTORS * LANES + x));
        }
    }
}

KERNEL sweep_rows(INPUT(Sample, in), INPUT(Sample, other), OUTPUT(Sample, out), const Sweep sweep,
                  const __global Step* restrict steps, const __global Stroke* restrict strokes) {
    Ordered line[ROWS][LINE_VECTORS], best[TILE_VECTORS][ROWS];
    const int left = get_global_id(0) * TILE_COLUMNS, top = get_global_id(1) * ROWS, plane = get_global_id(2);
    const int rows = min(ROWS, out.height - top);
    const int vectors = min(TILE_VECTORS, (out.width - left + LANES - 1) / LANES);
    const __global Sample* origin = AT(in, plane, out.x - in.x + left, top);
    const int slice = slice_of(sweep, out, plane);

    Ordered block[ROWS];
    int next = 0;
    for (int index = 0; index < sweep.step_count; ++index) {
        const Step step = steps[index];
        for (int i = 0; i < vectors + sweep.reach; ++i) {
            EACH_ROW(row) block[row] = step.restarts ? NEUTRAL : line[row][i];
            take_rows(block, strokes + next, strokes + step.rows_end, origin + i * LANES, in, rows, slice,
                      sweep.slice_count);
            EACH_ROW(row) line[row][i] = block[row];
        }
        for (int i = 0; i < vectors; ++i) {
            EACH_ROW(row) block[row] = index == 0 ? NEUTRAL : best[i][row];
            take_columns(block, strokes + step.rows_end, strokes + step.columns_end,
                         (const Sample*)&line[0][i]);
            EACH_ROW(row) best[i][row] = block[row];
        }
        next = step.columns_end;
    }
    for (int i = 0; i < vectors; ++i) {
        const Strip strip = {left + i * LANES, top, plane, rows};
        EACH_ROW(row) block[row] = sweep.step_count == 0 ? NEUTRAL : best[i][row];
        store_block(block, sweep.result, strip, other_samples, other, out_samples, out);
    }
}
