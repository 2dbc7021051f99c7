// A blur of any radius down columns or through slices. Weights run from -radius to radius, and none is a
// padding zero, which would spread NaN too far.

#include "kernels/lanes.cl"

#if READS_REALS
typedef Real Source;
#define load_source(at) LOAD_LANES(Reals, at)
#else
typedef Sample Source;
#define load_source(at) load_reals(at, 0)
#endif

// How many lines are loaded together, ahead of their use.
#define BATCH 4

// Blurs `count` lines, at most ROWS, that lie `stride` apart. Each line of the window is loaded once.
INLINE void blur_lines(const __global Source* first, i64 stride, int count, const __global Real* weights,
                       int radius, Reals* sums) {
    const int taps = 2 * radius + 1, last_line = count + taps - 2;
    first -= radius * stride;
    Reals window[ROWS - 1 + BATCH];
    UNROLL
    for (int i = 0; i < ROWS; ++i) sums[i] = (Reals)(Real)0;
    UNROLL
    for (int i = 0; i < ROWS - 1; ++i) window[i] = load_source(first + min(i, last_line) * stride);
    NO_UNROLL
    for (int tap = 0; tap < taps; tap += BATCH) {
        UNROLL
        for (int i = ROWS - 1; i < ROWS - 1 + BATCH; ++i) {
            window[i] = load_source(first + min(tap + i, last_line) * stride);
        }
        UNROLL
        for (int step = 0; step < BATCH; ++step) {
            if (tap + step >= taps) break;
            const Real weight = weights[tap + step];
            UNROLL
            for (int i = 0; i < ROWS; ++i) sums[i] += window[i + step] * weight;
        }
        UNROLL
        for (int i = 0; i < ROWS - 1; ++i) window[i] = window[i + BATCH];
    }
}
