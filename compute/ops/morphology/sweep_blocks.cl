// A sweep on a GPU. A work-item takes rows into a square block in registers, and passes it on transposed
// through local memory, where any column is an aligned vector and columns are taken in just as rows were.

#include "ops/morphology/extremes.cl"

INLINE void transpose(const Ordered* from, Ordered* to) {
    EACH_ROW(row) {
        Ordered turned;
#ifdef PAIRS
        EACH_PAIR(i) {
            turned[i] =
                permute_bytes(from[2 * i][row / 2], from[2 * i + 1][row / 2], row % 2 ? 0x7632 : 0x5410);
        }
#else
        EACH_LANE(i) turned[i] = from[i][row];
#endif
        to[row] = turned;
    }
}

// A gap after each block keeps neighbouring work-items on different banks.
#define BLOCK_PITCH (LANES + 1)

INLINE void take_columns(Ordered* best, const __global Stroke* stroke, const __global Stroke* end,
                         const __local Ordered* own_block) {
    NO_UNROLL
    for (; stroke < end; ++stroke) {
        const int first = stroke->x, count = stroke->count;
#define COLUMN(k) own_block[first + (k) + (u32)(first + (k)) / LANES]
        TAKE_STROKE(best, count, COLUMN)
    }
}

KERNEL sweep_blocks(INPUT(Sample, in), INPUT(Sample, other), OUTPUT(Sample, out), const Sweep sweep,
                    const __global Step* restrict steps, const __global Stroke* restrict strokes) {
    LOCAL_ARRAY Ordered columns[GROUP_X * BLOCK_PITCH];
    __local Ordered* own_block = columns + get_local_id(0) * BLOCK_PITCH;

    // Blocks are numbered through the plane, so that narrow planes fill a group too. The last few of a row
    // and of a group only serve their neighbours.
    const u32 across = (out.width + LANES - 1) / LANES + sweep.reach, storing = GROUP_X - sweep.reach;
    const u32 block = get_group_id(0) * storing + get_local_id(0);
    Strip strip = {(int)(block % across * LANES), (int)(block / across * ROWS), (int)get_group_id(2), 0};
    strip.rows = min(ROWS, out.height - strip.y);
    const bool stores = strip.rows > 0 && strip.x < out.width && get_local_id(0) < storing;
    const __global Sample* origin = AT(in, strip.plane, out.x - in.x + strip.x, strip.y);
    const int slice = slice_of(sweep, out, strip.plane);

    Ordered line[ROWS], best[ROWS];
    EACH_ROW(row) line[row] = best[row] = NEUTRAL;
    int next = 0;
    NO_UNROLL
    for (int index = 0; index < sweep.step_count; ++index) {
        const Step step = steps[index];
        if (step.restarts) EACH_ROW(row) line[row] = NEUTRAL;
        if (strip.rows > 0) {
            take_rows(line, strokes + next, strokes + step.rows_end, origin, in, strip.rows, slice,
                      sweep.slice_count);
        }
        group_barrier();
        Ordered turned[ROWS];
        transpose(line, turned);
        EACH_ROW(row) own_block[row] = turned[row];
        group_barrier();
        if (stores) take_columns(best, strokes + step.rows_end, strokes + step.columns_end, own_block);
        next = step.columns_end;
    }
    if (!stores) return;
    transpose(best, line);
    store_block(line, sweep.result, strip, other_samples, other, out_samples, out);
}
