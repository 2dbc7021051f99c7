// Samples every plane at a list of positions.

#include "ops/warps/sampler.cl"

// The twin of Point.
typedef struct {
    int x, y;
    // In units of 2^-62.
    i64 past_x, past_y;
} Point;

KERNEL sample_points(INPUT(Sample, in), const __global Point* points, int count, __global Real* values) {
    const int index = get_global_id(0), plane = get_global_id(2);
    if (index >= count) return;
    const Point point = points[index];
    const Real unit = (Real)1 / ((i64)1 << 62);
    const Position at = {point.x, point.y, point.past_x * unit, point.past_y * unit};
    values[(i64)plane * count + index] = sample_global(IMAGE_ORIGIN(in, plane), 0, in.pitch, at);
}
