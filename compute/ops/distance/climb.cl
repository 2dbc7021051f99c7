// Finds the basins and the passes between them. Neither crosses from one object to another.

#include "kernels/lanes.cl"
#include "ops/distance/basins.cl"

// One over the length of a step, by the axes that it moves along: 1 for x, 2 for y and 4 for z.
typedef struct {
    f32 by_axes[8];
} Shortness;

INLINE Floats heights_beside(const __global i32* at, int shift) {
    const Samples bits = load_shifted(at, shift) & COARSE_BITS;
    return REINTERPRET(Floats, bits);
}

// Takes the steepest way up. Level ground leads to its earlier pixels. Both images are read as bits.
KERNEL climb(const Grid grid, const __global u32* restrict inside, INPUT(i32, objects), INPUT(i32, heights),
             const Shortness shortness, __global u32* restrict forest, __global u64* restrict best_passes) {
    const Place place = own_place(grid, LANES, 1);
    if (place.plane >= grid.planes || OWN_PIXELS(place) == 0) return;
    const __global i32* object = AT(objects, place.plane, place.x, place.y);
    const __global i32* height = AT(heights, place.plane, place.x, place.y);
    const Samples own_object = load_shifted(object, 0);
    const Floats own = heights_beside(height, 0);
    Floats steepest = (Floats)-1.0f;
    Ints ways = (Ints)0;
    for (int row = 0; row < 9; ++row) {
        const Place step = step_to(3 * row + 1);
        if (!can_step(grid, 0, place.y, place.plane, step)) continue;
        UNROLL
        for (int dx = -1; dx <= 1; ++dx) {
            const Samples other_object = load_shifted(&STEPPED(object, objects, step), dx);
            const Floats other = heights_beside(&STEPPED(height, heights, step), dx);
            const Floats rises =
                (other - own) * shortness.by_axes[(dx != 0) + 2 * (step.y != 0) + 4 * (step.plane != 0)];
            const f32 level_slope = 3 * row + 1 + dx < CENTRE ? 0 : -1;
            const int way = pixel_at(grid, dx, step.y, step.plane), outside = (dx < 0   ? 0
                                                                               : dx > 0 ? grid.width - 1
                                                                                        : -1) -
                                                                              place.x;
            Floats slopes;
            EACH_LANE(i) slopes[i] = other[i] == own[i] ? level_slope : rises[i];
            EACH_LANE(i)
            slopes[i] =
                (other_object[i] == own_object[i]) & (other[i] >= own[i]) & (i != outside) ? slopes[i] : -1;
            EACH_LANE(i) ways[i] = slopes[i] > steepest[i] ? way : ways[i];
            EACH_LANE(i) steepest[i] = slopes[i] > steepest[i] ? slopes[i] : steepest[i];
        }
    }
    const u32 pixel = pixel_at(grid, place.x, place.y, place.plane), covered = OWN_PIXELS(place);
    EACH_LANE(i) {
        if ((covered >> i & 1) == 0) continue;
        forest[pixel + i] = -ways[i];
        if (ways[i] == 0) best_passes[pixel + i] = 0;
    }
}

// Counts them all, and lists as many as there is room for.
KERNEL list_passes(const Grid grid, const __global u32* restrict inside, INPUT(u32, objects),
                   INPUT(f32, heights), INPUT(u32, basins), const u32 room, __global u32* count,
                   __global Pass* restrict passes) {
    const Place place = own_place(grid, LANES, 1);
    if (place.plane >= grid.planes) return;
    EACH_BIT(bit, OWN_PIXELS(place)) {
        const int x = place.x + bit;
        const __global u32* object = AT(objects, place.plane, x, place.y);
        const __global f32* height = AT(heights, place.plane, x, place.y);
        const __global u32* basin = AT(basins, place.plane, x, place.y);
        UNROLL
        for (int neighbour = CENTRE + 1; neighbour < 27; ++neighbour) {
            const Place step = step_to(neighbour);
            if (!can_step(grid, x, place.y, place.plane, step) || STEPPED(basin, basins, step) == *basin)
                continue;
            // The host refuses a count that high, and must not see it wrap round.
            if (STEPPED(object, objects, step) != *object || *count >= 1u << 31) continue;
            const f32 lower = coarse(min(*height, STEPPED(height, heights, step)));
            const Pass pass = {pass_key(lower, pixel_at(grid, x, place.y, place.plane), neighbour - CENTRE),
                               {*basin - 1, STEPPED(basin, basins, step) - 1}};
            const u32 slot = atomic_inc(count);
            if (slot < room) passes[slot] = pass;
        }
    }
}

// Gives each pixel of the foreground the number of its peak, plus 1.
KERNEL paint_basins(const Grid grid, const __global u32* restrict inside, Forest forest, OUTPUT(u32, out)) {
    const Place place = own_place(grid, LANES, 1);
    if (place.plane >= grid.planes) return;
    EACH_BIT(bit, OWN_PIXELS(place)) {
        const int x = place.x + bit;
        *AT(out, place.plane, x, place.y) = find_root(forest, pixel_at(grid, x, place.y, place.plane)) + 1;
    }
}
