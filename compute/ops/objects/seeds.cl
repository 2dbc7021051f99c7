// Lists the first pixel of each piece.

#include "kernels/image.cl"
#include "ops/objects/runs.cl"
#include "ops/objects/seed.cl"

KERNEL list_seeds(PIECES, const __global u32* restrict roots, INPUT(Sample, image), __global Seed* seeds) {
    const Place place = own_place(grid, 32, 1);
    if (place.plane >= grid.planes) return;
    const u32 word = get_global_id(0);
    EACH_BIT(bit, starts[word]) {
        const u32 run = RUN_AT(word, bit);
        if ((roots[run / 32] >> run % 32 & 1) == 0) continue;
        const int x = place.x + bit;
        const Sample sample = *AT(image, place.plane, x, place.y);
        const u32 label = sample > 0 && (Sample)(u32)sample == sample ? (u32)sample : 0;
        const Seed seed = {x, place.y, place.plane, label, (f32)sample};
        seeds[piece_of_run[run]] = seed;
    }
}
