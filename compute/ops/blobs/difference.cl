#include "kernels/lanes.cl"

// By how much `fine` exceeds `coarse`, times `sign`; or 0 where noise or rounding would explain that.
KERNEL keep_excess(INPUT(f32, fine), INPUT(f32, coarse), const f32 sign, const f32 noise, OUTPUT(f32, out)) {
    const Strip strip = own_strip(out, ROWS);
    for (int y = strip.y; y < strip.y + strip.rows; ++y) {
        const Floats background = LOAD_LANES(Floats, AT(coarse, strip.plane, strip.x, y));
        Floats excess = (LOAD_LANES(Floats, AT(fine, strip.plane, strip.x, y)) - background) * sign;
        EACH_LANE(i) excess[i] = excess[i] <= noise + 1e-5f * fabs(background[i]) ? 0 : excess[i];
        STORE_LANES(Floats, AT(out, strip.plane, strip.x, y), excess);
    }
}
