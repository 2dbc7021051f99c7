// A pyramid of ever smaller images, and how much detail each holds. NaN marks what is not data.

#include "kernels/image.cl"
#include "ops/objects/grid.cl"

// The twin of Detail.
typedef struct {
    f32 squares, count, one_value;
} Detail;

INLINE f32 capped(f32 value, f32 ceiling) {
    return value > ceiling ? ceiling : value;
}

INLINE f32 binomial(const f32* taps) {
    return fma(taps[1] + taps[2], 3.0f, taps[0] + taps[3]) * 0.125f;
}

// The grid is the output's. Input samples count as at most `ceiling`.
KERNEL halve(const Grid grid, INPUT(f32, in), const f32 ceiling, OUTPUT(f32, out)) {
    const Place place = own_place(grid, LANES, 1);
    if (place.plane >= grid.planes) return;
    const __global f32* rows[4];
    UNROLL
    for (int i = 0; i < 4; ++i) rows[i] = AT(in, 0, 0, clamp(2 * place.y - 1 + i, 0, in.height - 1));

    f32 columns[2 * LANES + 2];
    UNROLL
    for (int column = 0; column < 2 * LANES + 2; ++column) {
        f32 taps[4];
        UNROLL
        for (int i = 0; i < 4; ++i)
            taps[i] = capped(rows[i][clamp(2 * place.x - 1 + column, 0, in.width - 1)], ceiling);
        columns[column] = binomial(taps);
    }
    UNROLL
    for (int i = 0; i < LANES; ++i) *AT(out, 0, place.x + i, place.y) = binomial(columns + 2 * i);
}

// Sums the squared Laplacian over each block of side × side pixels. The grid leaves out the outermost pixels.
KERNEL sum_detail(const Grid grid, INPUT(f32, in), const f32 ceiling, const int side,
                  __global Detail* blocks) {
    const Place place = own_place(grid, side, side);
    if (place.plane >= grid.planes) return;
    Detail detail = {0, 0, 0};
    for (int y = place.y; y < min(place.y + side, grid.height); ++y) {
        const __global f32* at = AT(in, 0, place.x + 1, y + 1);
        for (int x = place.x; x < min(place.x + side, grid.width); ++x, ++at) {
            const f32 around = (capped(at[-1], ceiling) + capped(at[1], ceiling)) +
                               (capped(at[-in.pitch], ceiling) + capped(at[in.pitch], ceiling));
            const f32 laplacian = fma(capped(*at, ceiling), -4.0f, around);
            if (!(fabs(laplacian) < INFINITY)) continue;
            detail.squares = fma(laplacian, laplacian, detail.squares);
            detail.count += 1;
            detail.one_value = laplacian;
        }
    }
    blocks[get_global_id(0)] = detail;
}
