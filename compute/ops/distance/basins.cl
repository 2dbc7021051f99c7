// The pixels of a distance map as a landscape. Each leads uphill to a peak, and those that lead to one peak
// are a basin: a tree in the forest, with the peak as its root.

#include "kernels/image.cl"
#include "ops/objects/forest.cl"
#include "ops/objects/grid.cl"

// Two neighbouring pixels of different basins. The twin of passBytes.
typedef struct {
    // The lower height, then the pixel and the direction, so that no two passes tie.
    u64 key;
    u32 basins[2];
} Pass;

// Heights give up three bits, for which a pass's key has no room.
#define COARSE_BITS (~7)

INLINE f32 coarse(f32 height) {
    return REINTERPRET(f32, REINTERPRET(u32, height) & COARSE_BITS);
}

INLINE u64 pass_key(f32 height, u32 pixel, int direction) {
    return (u64)REINTERPRET(u32, height) << 33 | (u64)pixel << 4 | direction;
}

INLINE f32 pass_height(u64 key) {
    return coarse(REINTERPRET(f32, (u32)(key >> 33)));
}

INLINE u32 pixel_at(const Grid grid, int x, int y, int plane) {
    return ((u32)plane * grid.height + y) * grid.width + x;
}

// The 3×3×3 neighbourhood is numbered in raster order.
#define CENTRE 13

INLINE Place step_to(int neighbour) {
    const Place step = {neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
    return step;
}

INLINE bool can_step(const Grid grid, int x, int y, int plane, Place step) {
    return (u32)(x + step.x) < grid.width && (u32)(y + step.y) < grid.height &&
           (u32)(depth_of(grid, plane) + step.plane) < grid.depth;
}

#define STEPPED(at, image, step) (at)[(step).plane * image.slice_stride + (step).y * image.pitch + (step).x]

// A bit for each of the work-item's pixels that is in the foreground.
#define OWN_PIXELS(place) \
    (inside[word_at(grid, place.x, place.y, place.plane)] >> place.x % 32 & lowest_bits(LANES))
