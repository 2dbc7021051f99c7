// Finds each window's answer bit by bit, by counting the keys below a guess.

#include "kernels/image.cl"
#include "ops/median/keys.cl"

typedef struct {
    Span x;
    int y, z;
} Run;

INLINE int count_below(Key limit, const __global Sample* at, Layout in, const __global Run* runs, int count) {
    int below = 0;
    for (int i = 0; i < count; ++i) {
        const Run run = runs[i];
        const __global Sample* row = at + run.z * in.slice_stride + (i64)run.y * in.pitch;
        for (int x = run.x.begin; x < run.x.end; ++x) below += key_of(row[x]) < limit;
    }
    return below;
}

KERNEL bisect(INPUT(Sample, in), OUTPUT(Sample, out), const __global Run* runs, int count,
              const __global int* ranks) {
    const int x = get_global_id(0), y = get_global_id(1), plane = get_global_id(2);
    if (x >= out.width || y >= out.height) return;
    const __global Sample* at = AT(in, plane, x, y);
    const int rank = ranks[count_below(MISSING_KEY, at, in, runs, SAMPLE_IS_FLOAT ? count : 0)];
    Key key = 0;
    for (Key bit = KEY_SIGN; bit != 0; bit >>= 1) {
        if (count_below(key | bit, at, in, runs, count) <= rank) key |= bit;
    }
    *AT(out, plane, x, y) = is_missing(*at) ? *at : sample_of(key);
}
