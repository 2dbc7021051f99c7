// Numbers the pieces by their roots, which are their first runs.

#include "ops/objects/forest.cl"
#include "ops/objects/grid.cl"

DECLARE_VECTOR(WordNodes, u32, 32);

// The forest's memory reaches to a whole word of runs.
KERNEL flag_roots(const __global WordNodes* restrict forest, const u32 runs, __global u32* restrict roots) {
    const u32 word = get_global_id(0);
    if (word > runs / 32) return;
    const WordNodes nodes = forest[word];
    u32 bits = 0;
    UNROLL
    for (int i = 0; i < 32; ++i) bits |= nodes[i] == 0 ? 1u << i : 0;
    roots[word] = bits & lowest_bits(min(runs - word * 32, 32u));
}

KERNEL number_runs(Forest forest, const u32 runs, const __global u32* restrict roots,
                   const __global u32* restrict roots_before, __global u32* restrict piece_of_run) {
    const u32 run = get_global_id(0);
    if (run >= runs) return;
    const u32 root = find_root(forest, run);
    piece_of_run[run] = roots_before[root / 32] + popcount(roots[root / 32] & lowest_bits(root % 32));
}
