// The distance from the background within each row.

#include "ops/distance/cost.cl"

#define NO_COLUMN (1 << 29)

// The nearest columns of background on either side of a word, counted from its first.
typedef struct {
    int before, after;
} Gaps;

INLINE u32 background_in(u32 inside, int x, int width) {
    return ~inside & bits_between(0, width, x);
}

KERNEL find_gaps(const Grid grid, const __global u32* restrict inside, __global Gaps* restrict gaps) {
    const Place place = own_place(grid, grid.width, 1);
    if (place.plane >= grid.planes) return;
    const u32 first = word_at(grid, 0, place.y, place.plane);
    int before = -NO_COLUMN, after = NO_COLUMN;
    for (int rising = 0; rising < grid.words; ++rising) {
        const int falling = grid.words - 1 - rising;
        const u32 left = background_in(inside[first + rising], 32 * rising, grid.width);
        const u32 right = background_in(inside[first + falling], 32 * falling, grid.width);
        gaps[first + rising].before = before;
        gaps[first + falling].after = after;
        before = left ? -1 - (int)clz(left) : before == -NO_COLUMN ? before : before - 32;
        after = right ? 32 + first_bit(right) : after == NO_COLUMN ? after : after + 32;
    }
}

KERNEL cost_along_rows(const Grid grid, const __global u32* restrict inside,
                       const __global Gaps* restrict gaps, const i64 weight, OUTPUT(Sample, out)) {
    const Place place = own_place(grid, LANES, ROWS);
    if (place.plane >= grid.planes) return;
    const int first = place.x % 32;
    __global Sample* to = AT(out, place.plane, place.x, place.y);
    u32 word = word_at(grid, place.x, place.y, place.plane);
    Samples lanes;
    EACH_LANE(i) lanes[i] = i;

    for (int y = place.y; y < min(place.y + ROWS, grid.height); ++y, word += grid.words, to += out.pitch) {
        const u32 covered = inside[word] >> first & lowest_bits(LANES);
        Samples costs = (Samples)(Sample)0;
        EACH_BIT(bit, covered & ~(covered << 1)) {
            const u32 background = background_in(inside[word], place.x - first, grid.width);
            const u32 left = background & lowest_bits(first + bit), right = background ^ left;
            const int before = (left ? 31 - (int)clz(left) : gaps[word].before) - first;
            const int after = (right ? first_bit(right) : gaps[word].after) - first;
            // Not positive outside this run.
            const Samples steps = min_lanes(lanes - (Sample)before, (Sample)after - lanes);
            Samples squares = steps * steps * (Sample)weight;
            if (after - before > NO_COLUMN * 3 / 2) squares = (Samples)UNREACHED;
            EACH_LANE(i) costs[i] = steps[i] > 0 ? squares[i] : costs[i];
        }
        STORE_LANES(Samples, to, costs);
    }
}
