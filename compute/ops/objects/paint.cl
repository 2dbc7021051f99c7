// Turns pieces back into pixels.

#include "kernels/lanes.cl"
#include "ops/objects/runs.cl"

// Without `values`, the pieces of each plane or volume count from 1.
KERNEL paint_pieces(PIECES, const __global Sample* restrict values, const u32 outside, OUTPUT(Sample, out)) {
    const Place place = own_place(grid, LANES, ROWS);
    if (place.plane >= grid.planes) return;
    const int first = place.x % 32;
    __global Sample* to = AT(out, place.plane, place.x, place.y);
    u32 word = word_at(grid, place.x, place.y, place.plane);

    for (int y = place.y; y < min(place.y + ROWS, grid.height); ++y, word += grid.words, to += out.pitch) {
        const u32 covered = inside[word] >> first & lowest_bits(LANES);
        Samples samples = (Samples)(Sample)outside;
        EACH_BIT(bit, covered & (starts[word] >> first | 1)) {
            const u32 piece = piece_of_run[RUN_AT(word, first + bit)];
            const u32 earlier =
                place.plane < grid.depth ? 0 : piece_of_run[runs_before[word_at(grid, 0, 0, place.plane)]];
            const Sample value = values ? values[piece] : (Sample)(piece - earlier + 1);
            const u32 rest = covered & ~lowest_bits(bit);
            EACH_LANE(i) samples[i] = rest & 1u << i ? value : samples[i];
        }
        STORE_LANES(Samples, to, samples);
    }
}
