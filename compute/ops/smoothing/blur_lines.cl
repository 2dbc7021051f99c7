// A blur of any radius down columns or through slices. Weights run from -radius to radius, and none is a
// padding zero, which would spread NaN too far.

#include "kernels/lanes.cl"

// The including file defines STRIDE_TYPE: an int makes cheaper addresses, but cannot step between large
// slices.

#if READS_REALS
typedef Real Source;
#define load_source(at) LOAD_LANES(Reals, at)
#else
typedef Sample Source;
#define load_source(at) load_reals(at, 0)
#endif

// How many lines are loaded together, ahead of their use.
#define BATCH 4

// Adds the next `steps` taps, at most BATCH. The window holds the ROWS - 1 lines from `tap` on.
INLINE void add_batch(const __global Source* first, STRIDE_TYPE stride, int last_line,
                      const __global Real* weights, int tap, int steps, Reals* window, Reals* sums) {
    UNROLL
    for (int step = 0; step < BATCH; ++step) {
        const int line = min(tap + ROWS - 1 + step, last_line);
        if (step < steps) window[ROWS - 1 + step] = load_source(LINES_AFTER(Source, first, line, stride));
    }
    UNROLL
    for (int step = 0; step < BATCH; ++step) {
        if (step >= steps) break;
        const Real weight = weights[tap + step];
        UNROLL
        for (int i = 0; i < ROWS; ++i) sums[i] += window[i + step] * weight;
    }
    UNROLL
    for (int i = 0; i < ROWS - 1; ++i) window[i] = window[i + BATCH];
}

// Blurs `count` lines, at most ROWS, that lie `stride` apart. Each line of the window is loaded once.
INLINE void blur_lines(const __global Source* first, STRIDE_TYPE stride, int count,
                       const __global Real* weights, int radius, Reals* sums) {
    const int taps = 2 * radius + 1, last_line = count + taps - 2;
    first -= (i64)radius * stride;
    Reals window[ROWS - 1 + BATCH];
    UNROLL
    for (int i = 0; i < ROWS; ++i) sums[i] = (Reals)(Real)0;
    UNROLL
    for (int i = 0; i < ROWS - 1; ++i)
        window[i] = load_source(LINES_AFTER(Source, first, min(i, last_line), stride));
    int tap = 0;
    // After three batches the window's lines are back in their registers.
    _Pragma("unroll 3") for (; tap + BATCH <= taps; tap += BATCH)
        add_batch(first, stride, last_line, weights, tap, BATCH, window, sums);
    add_batch(first, stride, last_line, weights, tap, taps & 2 ? 3 : 1, window, sums);
}
