// A run is a stretch of chosen pixels in a row, and a piece is a connected set of runs. Both are numbered
// from 0 in raster order, so the run under a pixel follows from counting the starts before it.

#include "ops/objects/grid.cl"

// What Pieces::launch() passes first.
#define PIECES                                                                                 \
    const Grid grid, const __global u32 *restrict inside, const __global u32 *restrict starts, \
        const __global u32 *restrict runs_before, const __global u32 *restrict piece_of_run

// The last run that starts before bit `end` of the word.
#define RUN_BEFORE(word, end) (runs_before[word] + popcount(starts[word] & lowest_bits(end)) - 1)
#define RUN_AT(word, bit) RUN_BEFORE(word, (bit) + 1)

// A segment is the part of a run within one word. These are the first bits of the word's segments.
#define SEGMENT_STARTS(word) (starts[word] | (inside[word] & 1))
#define SEGMENT_END(word, bit) first_bit((starts[word] | ~inside[word]) & ~lowest_bits((bit) + 1))

// An object is one or several pieces. Without a table, each piece is one.
INLINE u32 object_of(const __global u32* object_of_piece, u32 piece) {
    return object_of_piece ? object_of_piece[piece] : piece;
}
