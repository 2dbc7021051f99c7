// Combines each sample with a number or with another image's. The twin of Formula.

#include "kernels/lanes.cl"

#define ADD 0
#define SUBTRACT 1
#define MULTIPLY 2
#define DIVIDE 3
#define LESSER 4
#define GREATER 5
#define BITS_AND 6
#define BITS_OR 7
#define KEEP_INSIDE 8
#define SET_INSIDE 9

typedef OPERAND_TYPE Operand;
typedef RESULT_TYPE Result;
DECLARE_VECTOR(Operands, Operand, LANES);
DECLARE_VECTOR(Results, Result, LANES);

#define is_inside(operand) ((operand) > 0 || (operand) < 0)

INLINE Result combined(Sample a, Operand b) {
#if FORMULA == ADD
    return (Result)((EXACT_TYPE)a + (EXACT_TYPE)b);
#elif FORMULA == SUBTRACT
    return (Result)((EXACT_TYPE)a - (EXACT_TYPE)b);
#elif FORMULA == MULTIPLY
    return (Result)((EXACT_TYPE)a * (EXACT_TYPE)b);
#elif FORMULA == DIVIDE
    return (Result)((EXACT_TYPE)a / (EXACT_TYPE)b);
#elif FORMULA == LESSER
    return a < b || is_missing(a) ? a : b;
#elif FORMULA == GREATER
    return a > b || is_missing(a) ? a : b;
#elif FORMULA == BITS_AND
    return a & b;
#elif FORMULA == BITS_OR
    return a | b;
#elif FORMULA == KEEP_INSIDE
    return is_inside(b) ? a : (Sample)0;
#else
    return is_inside(b) ? (Sample)255 : a;
#endif
}

// `other` is read only with HAS_OTHER.
KERNEL combine(INPUT(Sample, in), INPUT(Operand, other), const Operand number, OUTPUT(Result, out)) {
    const Strip strip = own_strip(out, ROWS);
    if (strip.rows <= 0) return;
    UNROLL
    for (int row = 0; row < ROWS; ++row) {
        const int y = strip.y + min(row, strip.rows - 1);
        const Samples samples = LOAD_LANES(Samples, AT(in, strip.plane, strip.x, y));
        Operands operands = (Operands)number;
        if (HAS_OTHER) operands = LOAD_LANES(Operands, AT(other, strip.plane, strip.x, y));
        Results results;
        EACH_LANE(i) results[i] = combined(samples[i], operands[i]);
        STORE_LANES(Results, AT(out, strip.plane, strip.x, y), results);
    }
}
