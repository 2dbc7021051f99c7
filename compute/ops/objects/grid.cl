// Whole planes, and their bit-packed form: a word holds 32 adjacent pixels, the first in its lowest bit.

// The twin of Grid.
typedef struct {
    int width, height, planes, depth, words;
} Grid;

typedef struct {
    int x, y, plane;
} Place;

// The first pixel of the work-item's block. Its plane is past the last for an item that has none.
INLINE Place own_place(const Grid grid, int columns, int rows) {
    const u32 across = (grid.width + columns - 1) / columns, down = (grid.height + rows - 1) / rows;
    const u32 item = get_global_id(0), line = item / across;
    const Place place = {(int)(item % across * columns), (int)(line % down * rows), (int)(line / down)};
    return place;
}

INLINE int depth_of(const Grid grid, int plane) {
    return grid.depth > 1 ? plane : 0;
}

INLINE u32 word_at(const Grid grid, int x, int y, int plane) {
    return ((u32)plane * grid.height + y) * grid.words + (u32)x / 32;
}

// `count` is from 0 to 32.
INLINE u32 lowest_bits(int count) {
    return (u32)(((u64)1 << count) - 1);
}

// The bits, of the word that starts at column x, for the columns from `begin` up to `end`.
INLINE u32 bits_between(int begin, int end, int x) {
    return lowest_bits(clamp(end - x, 0, 32)) & ~lowest_bits(clamp(begin - x, 0, 32));
}

// 32 if there is none.
INLINE int first_bit(u32 bits) {
    return popcount(~bits & (bits - 1));
}

#define EACH_BIT(bit, bits) \
    for (u32 left_ = (bits), bit; bit = first_bit(left_), left_ != 0; left_ &= left_ - 1)
