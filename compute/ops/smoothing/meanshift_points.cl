// Mean shift's arithmetic: which points are similar to a colour, and their sums. For integer images all of it
// is exact, so every device comes to the same result.

#include "kernels/lane_math.cl"

typedef POINT_TYPE Point;

#define PLANES (IS_PACKED ? 1 : COLOURS)
#define EACH(index, count) \
    UNROLL                 \
    for (int index = 0; index < (count); ++index)

// Whole numbers that a float holds are summed as integers.
#define LEVELS_ARE_INTS (POINT_BYTES == 4 && SAMPLE_BYTES <= 2)
#if LEVELS_ARE_INTS
typedef i32 Level;
#else
typedef Point Level;
#endif

// A GPU takes one column of the window at a time, and a CPU a vector of them.
#if GPU_SHAPED
typedef Point Points;
typedef Level Levels;
typedef i32 Tags;
#define LANE(vector, lane) (vector)
#define TO_LEVELS(points) ((Level)(points))
#define ADD_WHERE(condition, total, value) \
    if (condition) total += (value)
#else
typedef Point Points __attribute__((ext_vector_type(LANES), aligned(POINT_BYTES)));
DECLARE_VECTOR(Levels, Level, LANES);
typedef Ints Tags;
#define LANE(vector, lane) (vector)[lane]
#define TO_LEVELS(points) CONVERT_VECTOR(Levels, points)
#define ADD_WHERE(condition, total, value) \
    total = CONVERT_VECTOR(__typeof__(total < total), condition) ? total + (value) : total
#endif

// The sum of all lanes. A loop over them would be taken lane by lane.
#define SUM_OF_1(vector) (vector)
#define SUM_OF_2(vector) ((vector).lo + (vector).hi)
#define SUM_OF_4(vector) SUM_OF_2(SUM_OF_2(vector))
#define SUM_OF_8(vector) SUM_OF_2(SUM_OF_4(vector))
#define SUM_OF_16(vector) SUM_OF_2(SUM_OF_8(vector))
#define PASTE(a, b) a##b
#define SUM_OF(count, vector) PASTE(SUM_OF_, count)(vector)

typedef struct {
    int x, y;
    Level colour[COLOURS];
} Mode;

// Over the similar points, of their offsets from the mode. Packed colours are summed as they are.
typedef struct {
    int count, x, y;
    Level colour[COLOURS];
} Sums;

// Summing a point's tag counts it in the low bits and sums its row in the others.
#define COUNT_BITS 10
#define TAG(dy) (1 + (dy) * (1 << COUNT_BITS))

typedef struct {
    Tags tags;
    Points totals[IS_PACKED ? 2 : COLOURS];
} Column;

INLINE Column empty_column() {
    Column column;
    column.tags = (Tags)0;
    EACH(i, IS_PACKED ? 2 : COLOURS) column.totals[i] = (Points)(Point)0;
    return column;
}

#if IS_PACKED

// `start` plus the dot product of four bytes with four.
INLINE u32 dot_bytes(u32 a, u32 b, u32 start) {
#if PTX_ARCHITECTURE >= 61
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(start) : "r"(a), "r"(b));
#else
    EACH(i, 4) start += (a >> 8 * i & 255) * (b >> 8 * i & 255);
#endif
    return start;
}

INLINE u32 byte_distances(u32 a, u32 b) {
    u32 distances = 0;
#if PTX_ARCHITECTURE
    asm("vabsdiff4.u32.u32.u32 %0, %1, %2, %0;" : "+r"(distances) : "r"(a), "r"(b));
#else
    EACH(i, 4) {
        const int difference = (int)(a >> 8 * i & 255) - (int)(b >> 8 * i & 255);
        distances |= (u32)max(difference, -difference) << 8 * i;
    }
#endif
    return distances;
}

// A similar point is tagged and returned; any other gives 0. Compilers take more instructions than the PTX.
INLINE u32 admit(u32 point, u32 distance, u32 limit, int* tags, int tag) {
#if PTX_ARCHITECTURE
    asm("{ .reg .pred p; setp.le.u32 p, %2, %3; selp.u32 %0, %0, 0, p; @p add.s32 %1, %1, %4; }"
        : "+r"(point), "+r"(*tags)
        : "r"(distance), "r"(limit), "r"(tag));
    return point;
#else
    ADD_WHERE(distance <= limit, *tags, tag);
    return distance <= limit ? point : 0;
#endif
}

// The totals are of whole words, and of green.
INLINE void add_point(Column* column, const Points* point, const Mode* mode, Points limit, int tag) {
    const u32 distances =
        byte_distances(point[0], mode->colour[0] | mode->colour[1] << 8 | mode->colour[2] << 16);
    const u32 kept = admit(point[0], dot_bytes(distances, distances, 0), limit, &column->tags, tag);
    column->totals[0] += kept;
    column->totals[1] = dot_bytes(kept, 0x100, column->totals[1]);
}

// Without green, the sum of whole words has 16 bits each for red and blue.
INLINE Levels column_total(const Column* column, int colour) {
    const u32 red_and_blue = column->totals[0] - (column->totals[1] << 8);
    return colour == 0 ? red_and_blue & 0xffff : colour == 1 ? column->totals[1] : red_and_blue >> 16;
}

#else

// `limit` is the greatest distance, squared for colours.
INLINE void add_point(Column* column, const Points* point, const Mode* mode, Points limit, int tag) {
    Points offsets[COLOURS];
    EACH(c, COLOURS) offsets[c] = point[c] - (Point)mode->colour[c];
    Points distance = COLOURS == 1 ? fabs(offsets[0]) : offsets[0] * offsets[0];
    EACH(c, COLOURS - 1) distance = fma(offsets[c + 1], offsets[c + 1], distance);
    EACH(c, COLOURS) ADD_WHERE(distance <= limit, column->totals[c], offsets[c]);
    ADD_WHERE(distance <= limit, column->tags, tag);
}

INLINE Levels column_total(const Column* column, int colour) {
    return TO_LEVELS(column->totals[colour]);
}

#endif

// `dx` is each lane's offset from the mode.
INLINE void add_column(Sums* sums, const Column* column, Tags dx) {
    const Tags counts = column->tags & ((1 << COUNT_BITS) - 1);
    sums->count += SUM_OF(LANES, counts);
    sums->x += SUM_OF(LANES, counts * dx);
    sums->y += SUM_OF(LANES, column->tags >> COUNT_BITS);
    EACH(c, COLOURS) sums->colour[c] += SUM_OF(LANES, column_total(column, c));
}

// Rounds half up. A float comes within one of it for far less than a GPU's integer division.
INLINE int rounded_mean(int total, int count) {
    const float shifted = total * fast_reciprocal(count) + FLOAT_ROUNDER;
    const int estimate = REINTERPRET(int, shifted) - 0x4b400000,
              rest = 2 * (total - estimate * count) + count;
    return estimate + (rest >= 2 * count) - (rest < 0);
}

INLINE Level mean_level(Level total, int count) {
#if SAMPLE_IS_FLOAT
    return total / count;
#elif LEVELS_ARE_INTS
    return rounded_mean(total, count);
#else
    return floor((2 * total + count) / (2 * count));
#endif
}

// False if the mode stays where it is.
INLINE bool move_mode(Mode* mode, const Sums* sums) {
    if (sums->count == 0) return false;
    const int dx = rounded_mean(sums->x, sums->count), dy = rounded_mean(sums->y, sums->count);
    bool has_moved = dx != 0 || dy != 0;
    mode->x += dx;
    mode->y += dy;
    EACH(c, COLOURS) {
        const Level level = (IS_PACKED ? 0 : mode->colour[c]) + mean_level(sums->colour[c], sums->count);
        has_moved |= level != mode->colour[c];
        mode->colour[c] = level;
    }
    return has_moved;
}
