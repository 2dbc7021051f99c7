// Totals for each object. A work-item walks down a column of words and adds up in registers until the object
// changes. All totals are whole numbers, so the order of the atomics does not show in them.

#include "ops/objects/runs.cl"
#include "ops/objects/totals.cl"

// What Objects::launch() passes first.
#define OBJECTS PIECES, const __global u32* restrict object_of_piece
#define OBJECT_AT(word, bit) object_of(object_of_piece, piece_of_run[RUN_AT(word, bit)])

#define NO_OBJECT 0xffffffffu
