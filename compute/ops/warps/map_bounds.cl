// Bounds the positions that each square of SIDE pixels of a map holds, in all planes.

#include "kernels/image.cl"

// Each pair of `bounds` starts at 0 and rises to `size` less the first pixel, and to one past the last.
KERNEL map_bounds(INPUT(Sample, map), int size, int squares_across, __global int* bounds) {
    const int square_x = map.x / SIDE + get_group_id(0), square_y = map.y / SIDE + get_group_id(1);
    const int left = max(square_x * SIDE - map.x, 0), right = min((square_x + 1) * SIDE - map.x, map.width);
    const int top = max(square_y * SIDE - map.y, 0), bottom = min((square_y + 1) * SIDE - map.y, map.height);
    int first = size, end = 0;
    for (int y = top; y < bottom; ++y) {
        const __global Sample* row = AT(map, get_group_id(2), 0, y);
        for (int x = left + get_local_id(0); x < right; x += GROUP_X) {
            const Real position = row[x];
            const bool is_near = position > -1 && position < size;
            const int pixel = is_near ? (int)position : 0;
            first = min(first, is_near ? pixel : size);
            end = max(end, is_near ? pixel + 2 : 0);
        }
    }
    if (end == 0) return;
    __global int* own = bounds + 2 * (square_y * squares_across + square_x);
    atomic_max(own, size - first);
    atomic_max(own + 1, end);
}
