// Walks clockwise round the outside of each piece, along the edges of its pixels. ImageJ's perimeter cuts
// every other corner of a staircase, so the walk starts where ImageJ's does: at the end of the first run.

#include "ops/objects/runs.cl"
#include "ops/objects/seed.cl"

// The twin of Walk. It starts as zeros.
typedef struct {
    u32 steps_across, steps_down, cut_corners;
    int start_x, x, y;
    i16 dx, dy;
    u8 side_length, has_cut, is_closed, unused;
} Walk;

INLINE bool is_in_piece(PIECES, u32 piece, int x, int y, int plane) {
    if (x < 0 || x >= grid.width || y < 0 || y >= grid.height) return false;
    const u32 word = word_at(grid, x, y, plane);
    return (inside[word] >> x % 32 & 1) && piece_of_run[RUN_AT(word, x % 32)] == piece;
}
#define IS_OWN(x, y) is_in_piece(grid, inside, starts, runs_before, piece_of_run, piece, x, y, seed.plane)

// Takes up to `steps` further steps, and sets `unfinished` if they were too few.
KERNEL walk_outlines(PIECES, const __global Seed* restrict seeds, const u32 pieces, int steps,
                     __global Walk* restrict walks, __global int* unfinished) {
    const u32 piece = get_global_id(0);
    if (piece >= pieces || walks[piece].is_closed) return;
    const Seed seed = seeds[piece];
    Walk walk = walks[piece];
    if (walk.start_x == 0) {
        for (walk.x = seed.x + 1; IS_OWN(walk.x, seed.y);) ++walk.x;
        walk.start_x = walk.x;
        walk.y = seed.y;
        walk.dy = 1;
    }
    for (; steps > 0 && !walk.is_closed; --steps) {
        const int dx = walk.dx, dy = walk.dy;
        walk.x += dx;
        walk.y += dy;
        walk.steps_across += dx != 0;
        walk.steps_down += dy != 0;
        walk.side_length = min(walk.side_length + 1, 2);

        const bool outer_ahead = IS_OWN(walk.x + (dx + dy - 1) / 2, walk.y + (dy - dx - 1) / 2);
        const bool inner_ahead = IS_OWN(walk.x + (dx - dy - 1) / 2, walk.y + (dy + dx - 1) / 2);
        if (inner_ahead && !outer_ahead) continue;
        walk.dx = outer_ahead ? dy : -dy;
        walk.dy = outer_ahead ? -dx : dx;
        walk.has_cut = walk.side_length > 1 || !walk.has_cut;
        walk.cut_corners += walk.has_cut;
        walk.side_length = 0;
        walk.is_closed = walk.x == walk.start_x && walk.y == seed.y;
    }
    walks[piece] = walk;
    if (!walk.is_closed) *unfinished = 1;
}
