// Adds up a tile along its course, onto the sums of what came before. `in` is the course's first row.

#include "kernels/image.cl"
#include "ops/sums/sum.cl"

KERNEL add_to_carry(INPUT(Sample, in), OUTPUT(Sum, carry), const i64 step, const int length) {
    const int x = get_global_id(0) * LANES, y = get_global_id(1), plane = get_global_id(2);
    const int columns = min(LANES, in.width - x);
    const __global Sample* from = AT(in, plane, x, y);
    __global Sum* sums = AT(carry, plane, x, y);
    for (int row = 0; row < length; ++row, from += step) {
        for (int i = 0; i < columns; ++i) sums[i] = sum_plus(sums[i], sum_of(from[i]));
    }
}
