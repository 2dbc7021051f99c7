// Each object's size, bounding box and moments.

#include "ops/measure/objects.cl"

// The twin of Body.
typedef struct {
    u64 sums[3];
    u32 pixels, unused;
    u32 low_complements[3], highs[3];
} Body;

// The twin of Products: xx, yy, zz, xy, xz, yz. They may wrap round, which centring them undoes.
typedef struct {
    u64 sums[6];
} Products;

// One object's segments within one plane.
typedef struct {
    u64 x, y, xx, yy, xy;
    u32 pixels;
    int left, right, top, bottom;
} Patch;

INLINE void add_segment(Patch* patch, int begin, int end, int y) {
    const u32 length = end - begin;
    const u32 steps = length * (length - 1) / 2, squared_steps = steps * (2 * length - 1) / 3;
    const u64 x = (u64)begin * length + steps;
    patch->pixels += length;
    patch->x += x;
    patch->y += (u64)y * length;
    patch->xx += (x + steps) * begin + squared_steps;
    patch->yy += (u64)y * y * length;
    patch->xy += x * y;
    patch->left = min(patch->left, begin);
    patch->right = max(patch->right, end - 1);
    patch->bottom = y;
}

INLINE void add_patch(__global Body* bodies, __global Products* products, u32 object, const Patch patch,
                      u32 z) {
    if (object == NO_OBJECT) return;
    __global Body* body = bodies + object;
    const u64 z_sum = (u64)z * patch.pixels;
    const u64 sums[] = {patch.x, patch.y, z_sum};
    const u32 lows[] = {(u32)patch.left, (u32)patch.top, z},
              highs[] = {(u32)patch.right, (u32)patch.bottom, z};
    atomic_add(&body->pixels, patch.pixels);
    UNROLL
    for (int axis = 0; axis < 3; ++axis) {
        add_to(&body->sums[axis], sums[axis]);
        raise_to(&body->low_complements[axis], ~lows[axis]);
        raise_to(&body->highs[axis], highs[axis]);
    }
    if (!products) return;
    const u64 terms[] = {patch.xx, patch.yy, z_sum * z, patch.xy, patch.x * z, patch.y * z};
    UNROLL
    for (int i = 0; i < 6; ++i) add_to(&products[object].sums[i], terms[i]);
}

KERNEL sum_moments(OBJECTS, const int rows, __global Body* bodies, __global Products* products) {
    const Place place = own_place(grid, 32, rows);
    if (place.plane >= grid.planes) return;
    const u32 z = depth_of(grid, place.plane);
    u32 current = NO_OBJECT;
    Patch patch = {0};
    for (int y = place.y; y < min(place.y + rows, grid.height); ++y) {
        const u32 word = word_at(grid, place.x, y, place.plane);
        EACH_BIT(bit, SEGMENT_STARTS(word)) {
            const u32 object = OBJECT_AT(word, bit);
            if (object != current) {
                add_patch(bodies, products, current, patch, z);
                const Patch empty = {0, 0, 0, 0, 0, 0, grid.width, 0, y, y};
                patch = empty;
                current = object;
            }
            add_segment(&patch, place.x + bit, place.x + SEGMENT_END(word, bit), y);
        }
    }
    add_patch(bodies, products, current, patch, z);
}
