// Convex hulls, from how far each object reaches to the left and to the right in each of its rows.

#include "ops/measure/objects.cl"

// Where an object's rows lie among those of all. The twin of Rows.
typedef struct {
    u32 first;
    int top, count;
} Rows;

// Each side is measured from the far edge of the image, so both are maxima and an empty row holds 0.
typedef struct {
    u32 sides[2];
} Reach;

typedef struct {
    int reach, row;
} Vertex;

// The twin of Hull.
typedef struct {
    u32 pixels;
    int feret_x, feret_y;
} Hull;

KERNEL find_reaches(OBJECTS, const __global Rows* restrict rows, __global Reach* reaches) {
    const Place place = own_place(grid, 32, 1);
    if (place.plane >= grid.planes) return;
    const u32 word = get_global_id(0);
    EACH_BIT(bit, SEGMENT_STARTS(word)) {
        const Rows own = rows[OBJECT_AT(word, bit)];
        __global Reach* reach = reaches + own.first + (place.y - own.top);
        raise_to(&reach->sides[0], grid.width - place.x - bit);
        raise_to(&reach->sides[1], place.x + SEGMENT_END(word, bit));
    }
}

INLINE bool bulges(Vertex before, Vertex middle, Vertex after) {
    return (i64)(middle.reach - before.reach) * (after.row - before.row) >
           (i64)(after.reach - before.reach) * (middle.row - before.row);
}

// One side of the hull of the pixels' centres. Returns the number of its vertices.
INLINE int build_chain(const __global Reach* reaches, int rows, int side, __global Vertex* chain) {
    int count = 0;
    for (int row = 0; row < rows; ++row) {
        const Vertex next = {(int)reaches[row].sides[side], row};
        if (next.reach == 0) continue;
        while (count >= 2 && !bulges(chain[count - 2], chain[count - 1], next)) --count;
        chain[count++] = next;
    }
    return count;
}

// The sum of the rows' reaches, once the hull is grown to the midpoints of the pixels' sides. That moves an
// edge outwards by half a column or half a row, whichever takes it further.
INLINE u64 covered_by(const __global Vertex* chain, int count) {
    u64 sum = 0;
    int furthest = chain[0].reach;
    for (int i = 1; i < count; ++i) {
        const Vertex a = chain[i - 1], b = chain[i];
        const i64 rows = b.row - a.row, columns = abs(b.reach - a.reach);
        for (int row = 0; row < rows; ++row) {
            sum += min(a.reach, b.reach) + (2 * row * columns + max(rows, columns)) / (2 * rows);
        }
        furthest = max(furthest, b.reach);
    }
    return sum + furthest;
}

KERNEL measure_hulls(const __global Rows* restrict rows, const u32 objects, const int width,
                     const __global Reach* restrict reaches, const i64 x_weight, const i64 y_weight,
                     __global Vertex* vertices, __global Hull* restrict hulls) {
    const u32 object = get_global_id(0);
    if (object >= objects) return;
    const Rows own = rows[object];
    __global Vertex* left = vertices + 2 * (u64)own.first;
    __global Vertex* right = left + own.count;
    const int left_count = build_chain(reaches + own.first, own.count, 0, left);
    const int right_count = build_chain(reaches + own.first, own.count, 1, right);

    Hull hull = {
        (u32)(covered_by(left, left_count) + covered_by(right, right_count) - (u64)width * own.count)};
    i64 longest = 0;
    for (int i = 0; i < left_count; ++i) {
        for (int j = 0; j < right_count; ++j) {
            // Between the pixels' outer corners.
            const i64 x = abs(left[i].reach + right[j].reach - width - 1) + 1;
            const i64 y = abs(left[i].row - right[j].row) + 1;
            const i64 squared = x * x * x_weight + y * y * y_weight;
            if (squared <= longest) continue;
            longest = squared;
            hull.feret_x = x;
            hull.feret_y = y;
        }
    }
    hulls[object] = hull;
}
