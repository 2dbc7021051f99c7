// Finds the basins and the passes between them. Neither crosses from one object to another.

#include "ops/distance/basins.cl"

// One over the length of a step, by the axes that it moves along: 1 for x, 2 for y and 4 for z.
typedef struct {
    f32 by_axes[8];
} Shortness;

// Takes the steepest way up. Level ground leads to its earlier pixels.
KERNEL climb(const Grid grid, const __global u32* restrict inside, INPUT(u32, objects), INPUT(f32, heights),
             const Shortness shortness, __global u32* restrict forest, __global u64* restrict best_passes) {
    const Place place = own_place(grid, LANES, 1);
    if (place.plane >= grid.planes) return;
    EACH_OWN_PIXEL(bit, place) {
        const int x = place.x + bit;
        const __global u32* object = AT(objects, place.plane, x, place.y);
        const __global f32* height = AT(heights, place.plane, x, place.y);
        const f32 own = coarse(*height);
        f32 steepest = -1;
        u32 way = 0;
        UNROLL
        for (int neighbour = 0; neighbour < 27; ++neighbour) {
            const Place step = step_to(neighbour);
            if (neighbour == CENTRE || !can_step(grid, x, place.y, place.plane, step)) continue;
            const f32 other = coarse(STEPPED(height, heights, step));
            const int axes = (step.x != 0) + 2 * (step.y != 0) + 4 * (step.plane != 0);
            const f32 slope = other > own ? (other - own) * shortness.by_axes[axes] : 0;
            const bool leads_up = neighbour < CENTRE ? other >= own : other > own;
            const bool is_better =
                leads_up & (slope > steepest) & (STEPPED(object, objects, step) == *object);
            steepest = is_better ? slope : steepest;
            way = is_better ? pixel_at(grid, step.x, step.y, step.plane) : way;
        }
        const u32 pixel = pixel_at(grid, x, place.y, place.plane);
        forest[pixel] = -way;
        if (way == 0) best_passes[pixel] = 0;
    }
}

// Counts them all, and lists as many as there is room for.
KERNEL list_passes(const Grid grid, const __global u32* restrict inside, INPUT(u32, objects),
                   INPUT(f32, heights), Forest forest, const u32 room, __global u32* count,
                   __global Pass* restrict passes) {
    const Place place = own_place(grid, LANES, 1);
    if (place.plane >= grid.planes) return;
    EACH_OWN_PIXEL(bit, place) {
        const int x = place.x + bit;
        const __global u32* object = AT(objects, place.plane, x, place.y);
        const __global f32* height = AT(heights, place.plane, x, place.y);
        const u32 pixel = pixel_at(grid, x, place.y, place.plane), basin = find_root(forest, pixel);
        UNROLL
        for (int neighbour = CENTRE + 1; neighbour < 27; ++neighbour) {
            const Place step = step_to(neighbour);
            if (!can_step(grid, x, place.y, place.plane, step) || STEPPED(object, objects, step) != *object)
                continue;
            const u32 other = find_root(forest, pixel + pixel_at(grid, step.x, step.y, step.plane));
            // The host refuses so many, and must not see the count wrap round.
            if (other == basin || *count >= 1u << 31) continue;
            const f32 lower = coarse(min(*height, STEPPED(height, heights, step)));
            const Pass pass = {pass_key(lower, pixel, neighbour - CENTRE), {basin, other}};
            const u32 slot = atomic_inc(count);
            if (slot < room) passes[slot] = pass;
        }
    }
}

// Gives each pixel a value that only its basin has.
KERNEL paint_basins(const Grid grid, const __global u32* restrict inside, Forest forest,
                    OUTPUT(u32, objects)) {
    const Place place = own_place(grid, LANES, 1);
    if (place.plane >= grid.planes) return;
    EACH_OWN_PIXEL(bit, place) {
        const int x = place.x + bit;
        *AT(objects, place.plane, x, place.y) =
            find_root(forest, pixel_at(grid, x, place.y, place.plane)) + 1;
    }
}
