// Sends samples through their plane's curve or, with BLENDS_CELLS, those of the four nearest cells.

#include "kernels/lanes.cl"
#include "ops/sums/wide.cl"

// The twin of CurveLayout.
typedef struct {
    i64 first_curve;
    int bins, cells_across, cells_down, image_width, image_height;
} CurveLayout;

// Two neighbouring cells along an axis, and the weight of the second.
typedef struct {
    int first, second;
    Real weight;
} Between;

INLINE Between cells_around(int position, Widest cells_per_pixel, int cells) {
    const Widest place =
        clamp((position + (Widest)0.5f) * cells_per_pixel - 0.5f, (Widest)0, (Widest)(cells - 1));
    const Between between = {(int)place, min((int)place + 1, cells - 1), (Real)(place - (int)place)};
    return between;
}

INLINE Real blend(Real first, Real second, Real weight) {
    return first + (second - first) * weight;
}

INLINE Real on_curve(const __global Real* edge, Real within_bin) {
    return BINS_ARE_VALUES ? edge[1] : blend(edge[0], edge[1], within_bin);
}

// A sample lies (sample − origin) × scale bins along a curve, whose 0 and 1 stand for `low` and `high`.
KERNEL equalize(INPUT(Sample, in), OUTPUT(Sample, out), const __global Real* restrict curves,
                const CurveLayout layout, const Widest origin, const Widest scale, const Real low,
                const Real high) {
    const Strip strip = own_strip(out, ROWS);
    const int points = layout.bins + 1, first_value = (int)(BINS_ARE_VALUES ? origin : 0) + 1;
    curves += (layout.first_curve + (i64)strip.plane * layout.cells_across * layout.cells_down) * points;
    const Widest cells_per_column = (Widest)layout.cells_across / layout.image_width;
    const Widest cells_per_row = (Widest)layout.cells_down / layout.image_height;
    Between across[LANES];
    EACH_LANE(i) across[i] = cells_around(out.x + strip.x + i, cells_per_column, layout.cells_across);

    for (int y = strip.y; y < strip.y + strip.rows; ++y) {
        const Samples samples = LOAD_LANES(Samples, AT(in, strip.plane, strip.x, y));
        const Between down = cells_around(out.y + y, cells_per_row, layout.cells_down);
        const __global Real* upper = curves + (i64)down.first * layout.cells_across * points;
        const __global Real* lower = curves + (i64)down.second * layout.cells_across * points;
        Reals shares;
        EACH_LANE(i) {
            const Widest position = ((Widest)samples[i] - origin) * scale;
            const Widest place = position > 0 ? (position < layout.bins ? position : layout.bins) : 0;
            const int bin =
                clamp(BINS_ARE_VALUES ? (int)samples[i] - first_value : (int)place, 0, layout.bins - 1);
            const Real within = (Real)(place - bin);
            const int left = across[i].first * points + bin, right = across[i].second * points + bin;
            const Real share = BLENDS_CELLS ? blend(blend(on_curve(upper + left, within),
                                                          on_curve(upper + right, within), across[i].weight),
                                                    blend(on_curve(lower + left, within),
                                                          on_curve(lower + right, within), across[i].weight),
                                                    down.weight)
                                            : on_curve(curves + bin, within);
            shares[i] = is_missing(samples[i]) ? (Real)samples[i] : share;
        }
        STORE_LANES(Samples, AT(out, strip.plane, strip.x, y),
                    to_samples(((Real)1 - shares) * low + shares * high));
    }
}
