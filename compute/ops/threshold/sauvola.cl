// Sauvola's local threshold: mean × (1 + k × (deviation / range − 1)) over the square around each pixel.

#include "kernels/sample.cl"
#include "ops/sums/wide.cl"

typedef u8 Result;

// Sums are of the distance from `centre`, which keeps the squares small.
typedef struct {
    Widest centre, k, range;
    int dark;
} Settings;

typedef struct {
    Wide sum, squares;
    int count;
} Box;

// NaN is left out, and so is what would swamp the running sums.
INLINE Box box_of(Sample sample, const Settings settings) {
    const bool counts = !SAMPLE_IS_FLOAT || fabs((Widest)sample) <= 1e15f;
    const Widest distance = counts ? (Widest)sample - settings.centre : 0;
    const Box box = {wide_of(distance), wide_of(distance * distance), counts};
    return box;
}

INLINE Box no_box() {
    const Box box = {wide_of(0), wide_of(0), 0};
    return box;
}
#define NO_BOX no_box()
#define BOX_IS_EXACT false
#define box_spoils(sample) false

INLINE Box box_plus(Box a, Box b) {
    const Box box = {wide_plus(a.sum, b.sum), wide_plus(a.squares, b.squares), a.count + b.count};
    return box;
}

INLINE Box box_minus(Box a, Box b) {
    const Box box = {wide_minus(a.sum, b.sum), wide_minus(a.squares, b.squares), a.count - b.count};
    return box;
}

// Every fused step is spelt out, so that no compiler rounds differently.
INLINE Result result_of(Box box, Sample sample, const Settings settings) {
    const Widest distance = value_of_wide(box.sum) / box.count;
    const Widest variance = fma(-distance, distance, value_of_wide(box.squares) / box.count);
    const Widest deviation = sqrt(variance > 0 ? variance : 0);
    const Widest level =
        (distance + settings.centre) * fma(settings.k, deviation / settings.range - 1, (Widest)1);
    return (settings.dark ? (Widest)sample <= level : (Widest)sample > level) ? 255 : 0;
}

#include "ops/sums/box.cl"

RESIDENT_KERNEL(RESIDENT)
sauvola(BOX_SUMS, const Widest centre, const Widest k, const Widest range, int dark) {
    DECLARE_BOX_MEMORY;
    const Settings settings = {centre, k, range, dark};
    sum_boxes(PASS_BOX_SUMS, settings, running);
}
