// One round of merging. A basin whose peak barely rises above its highest pass joins the basin beyond, if
// that has the higher peak. Repeated, this gives what taking all passes from the highest down would.

#include "ops/distance/basins.cl"
#include "ops/objects/totals.cl"

#define PEAK_OF(basin)                                                            \
    coarse(*AT(heights, (basin) / grid.width / grid.height, (basin) % grid.width, \
               (basin) / grid.width % grid.height))

// A peak stands out where it rises above the pass by more than tolerance + (1 − share) × its height.
KERNEL choose_passes(const Grid grid, INPUT(f32, heights), __global Pass* restrict passes, const u32 count,
                     Forest forest, __global u64* best_passes, const f32 share, const f32 tolerance) {
    if (get_global_id(0) >= count) return;
    __global Pass* pass = passes + get_global_id(0);
    if (pass->basins[0] == pass->basins[1]) return;
    for (int side = 0; side < 2; ++side) pass->basins[side] = find_root(forest, pass->basins[side]);
    if (pass->basins[0] == pass->basins[1]) return;
    for (int side = 0; side < 2; ++side) {
        const u32 basin = pass->basins[side];
        if (pass_height(pass->key) >= fma(PEAK_OF(basin), share, -tolerance))
            raise_wide_to(best_passes + basin, pass->key);
    }
}

KERNEL cross_passes(const Grid grid, INPUT(f32, heights), const __global Pass* restrict passes,
                    const u32 count, Forest forest, __global u64* best_passes, __global int* has_merged) {
    if (get_global_id(0) >= count) return;
    const Pass pass = passes[get_global_id(0)];
    if (pass.basins[0] == pass.basins[1]) return;
    UNROLL
    for (int side = 0; side < 2; ++side) {
        const u32 basin = pass.basins[side], beyond = pass.basins[1 - side];
        if (best_passes[basin] != pass.key) continue;
        best_passes[basin] = 0;
        const f32 own = PEAK_OF(basin), other = PEAK_OF(beyond);
        if (other < own || (other == own && beyond > basin)) continue;
        forest[basin] = basin - beyond;
        *has_merged = 1;
    }
}
