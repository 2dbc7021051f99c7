// The box mean. MEAN_METHOD says how it is summed.

#include "kernels/lanes.cl"
#include "ops/sums/sum.cl"

#define IN_32_BITS 0
#define IN_SUMS 1
#define WITH_OUTLIERS 2

typedef Sample Result;
#define BOX_IS_EXACT (!SAMPLE_IS_FLOAT)

// What a sum is multiplied by for its mean.
typedef Real Settings;

// Beyond this, a float would leave more than rounding behind in a running sum of ordinary samples.
#define GREATEST_ORDINARY 1e12f

#if MEAN_METHOD == IN_32_BITS

// Running sums may wrap round: their differences are still right.
typedef u32 Box;
#define NO_BOX 0u
#define box_plus(a, b) ((a) + (b))
#define box_minus(a, b) ((a) - (b))
#define box_of(sample, settings) ((Box)(sample))
#define box_spoils(sample) false

INLINE Result result_of(Box box, Sample centre, Settings scale) {
    const f32 shifted = (SAMPLE_IS_SIGNED ? (f32)(i32)box : (f32)box) * scale + FLOAT_ROUNDER;
    return (Result)REINTERPRET(i32, shifted);
}

#elif MEAN_METHOD == IN_SUMS

typedef Sum Box;
#define NO_BOX NO_SUM
#define box_plus sum_plus
#define box_minus sum_minus
#define box_of(sample, settings) sum_of(sample)
#define box_spoils(sample) (SAMPLE_IS_FLOAT && !(fabs((Real)(sample)) <= GREATEST_ORDINARY))
#define result_of(box, centre, scale) to_sample((Real)value_of_sum(box) * (scale))

#else

// Huge samples have a sum of their own, which is ignored where a window has none. Infinities are only
// counted.
typedef struct {
    Sum ordinary, huge;
    i32 present, huges, above_all, below_all;
} Box;

// Huge samples are scaled by this, so that their sum cannot overflow.
#define SHRINKING (1.0f / 1048576)

INLINE Box box_of(Sample sample, Settings settings) {
    const bool is_ordinary = fabs(sample) <= GREATEST_ORDINARY;
    const bool is_huge = !is_ordinary && fabs(sample) < SAMPLE_MAX;
    const Box box = {sum_of(is_ordinary ? sample : 0),
                     sum_of(is_huge ? sample * SHRINKING : 0),
                     !is_missing(sample),
                     is_huge,
                     sample == SAMPLE_MAX,
                     sample == SAMPLE_MIN};
    return box;
}
#define NO_BOX box_of(NAN, 0)
#define box_spoils(sample) false

#define DEFINE_FIELDWISE(name, on_sums, on_counts)                                              \
    INLINE Box name(Box a, Box b) {                                                             \
        const Box box = {on_sums(a.ordinary, b.ordinary),   on_sums(a.huge, b.huge),            \
                         a.present on_counts b.present,     a.huges on_counts b.huges,          \
                         a.above_all on_counts b.above_all, a.below_all on_counts b.below_all}; \
        return box;                                                                             \
    }
DEFINE_FIELDWISE(box_plus, sum_plus, +)
DEFINE_FIELDWISE(box_minus, sum_minus, -)

INLINE Result result_of(Box box, Sample centre, Settings settings) {
    const Real scale = 1 / (Real)box.present;
    const Real ordinary = (Real)value_of_sum(box.ordinary) * scale;
    const Real huge = box.huges > 0 ? (Real)(value_of_sum(box.huge) * scale) / SHRINKING : 0;
    const Real infinite = (box.above_all > 0 ? SAMPLE_MAX : 0) + (box.below_all > 0 ? SAMPLE_MIN : 0);
    return is_missing(centre) ? centre : ordinary + huge + infinite;
}

#endif

#include "ops/sums/box.cl"

RESIDENT_KERNEL(RESIDENT) box_mean(BOX_SUMS, const Real scale, __global int* spoilt) {
    DECLARE_BOX_MEMORY;
    if (!sum_boxes(PASS_BOX_SUMS, scale, running)) atomic_or(spoilt, 1);
}
