// Finds the pieces that reach the edge of the image, or of its valid area.

#include "kernels/image.cl"
#include "ops/objects/runs.cl"

KERNEL clear_open_pieces(PIECES, const __global Span* spans, __global u8* is_enclosed) {
    const Place place = own_place(grid, 32, 1);
    if (place.plane >= grid.planes) return;
    const int y = place.y, z = depth_of(grid, place.plane);

    Span interior = {1, grid.width - 1};
    if (y == 0 || y == grid.height - 1 || (grid.depth > 1 && (z == 0 || z == grid.depth - 1))) {
        interior.end = 0;
    } else if (spans) {
        interior.begin = max(spans[y].begin + 1, max(spans[y - 1].begin, spans[y + 1].begin));
        interior.end = min(spans[y].end - 1, min(spans[y - 1].end, spans[y + 1].end));
    }
    const u32 word = get_global_id(0);
    const u32 edge = inside[word] & ~bits_between(interior.begin, interior.end, place.x);
    EACH_BIT(bit, edge & (starts[word] | ~(edge << 1))) is_enclosed[piece_of_run[RUN_AT(word, bit)]] = 0;
}
