// Joins the runs that touch. Of two such runs, the one that starts later has the other beside its first
// pixel, so each run looks only there, however long it is.

#include "kernels/image.cl"
#include "ops/objects/forest.cl"
#include "ops/objects/runs.cl"

KERNEL connect_runs(PIECES, INPUT(Sample, image), const int needs_equal_values, const int joins_diagonally,
                    Forest forest) {
    const Place place = own_place(grid, 32, 1);
    if (place.plane >= grid.planes) return;
    const u32 word = get_global_id(0), own_starts = starts[word];
    if (own_starts == 0) return;
    const __global Sample* own = AT(image, place.plane, place.x, place.y);

    const int z = depth_of(grid, place.plane);
    for (int dz = z > 0 ? -1 : 0; dz <= (z + 1 < grid.depth ? 1 : 0); ++dz) {
        for (int dy = place.y > 0 ? -1 : 0; dy <= (place.y + 1 < grid.height ? 1 : 0); ++dy) {
            if ((dy == 0 && dz == 0) || (dy != 0 && dz != 0 && !joins_diagonally)) continue;
            const u32 other = word + (dz * grid.height + dy) * grid.words;
            const __global Sample* beside = own + dz * image.slice_stride + dy * image.pitch;

            // Runs that start in one column would each find the other.
            const u32 level = other < word ? inside[other] : inside[other] & ~starts[other];
            EACH_BIT(bit, own_starts & level) {
                if (needs_equal_values && own[bit] != beside[bit]) continue;
                unite(forest, RUN_AT(word, bit), RUN_AT(other, bit));
            }
            if (!joins_diagonally) continue;
            const u32 on_the_left = inside[other] << 1 | (place.x > 0 ? inside[other - 1] >> 31 : 0);
            EACH_BIT(bit, own_starts & on_the_left & (starts[other] | ~inside[other])) {
                if (needs_equal_values && own[bit] != beside[(int)bit - 1]) continue;
                unite(forest, RUN_AT(word, bit), RUN_BEFORE(other, bit));
            }
        }
    }
}
