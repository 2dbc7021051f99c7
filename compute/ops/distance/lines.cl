// Extends costs along y or z: each position takes the least of cost[j] + weight × (position − j)² in its
// line. The best j never decreases along a line. So it is searched for only at every BAND-th position, the
// anchors, from coarse to fine; and the positions between two anchors try just the j that lie between theirs.
//
// The grid's rows are the positions, and its planes the lines.

#include "ops/distance/cost.cl"

// The least and greatest best j of an anchor's lanes.
typedef struct {
    int first, last;
} Sources;

#define LINE(image, place, along_z) \
    ((along_z) ? AT(image, 0, (place).x, (place).plane) : AT(image, (place).plane, (place).x, 0))
#define STRIDE(image, along_z) ((along_z) ? image.slice_stride : (i64)image.pitch)

INLINE int last_anchor(const Grid grid) {
    return (grid.height + BAND - 1) / BAND;
}

INLINE u64 anchor_at(const Grid grid, Place place, int anchor) {
    const u32 across = (grid.width + LANES - 1) / LANES;
    return ((u64)place.plane * (last_anchor(grid) + 1) + anchor) * across + place.x / LANES;
}

// Finds every `spacing`-th anchor, once every `known_spacing`-th is known. That is 0 while none is.
KERNEL find_anchors(const Grid grid, INPUT(Sample, in), const int along_z, const i64 weight,
                    const int spacing, const int known_spacing, __global Sources* anchors) {
    Grid of_anchors = grid;
    of_anchors.height = last_anchor(grid) + 1;
    const Place place = own_place(of_anchors, LANES, spacing);
    if (place.plane >= grid.planes) return;
    Sources range = {0, grid.height - 1};
    if (known_spacing > 0) {
        const int before = place.y - place.y % known_spacing, after = before + known_spacing;
        if (before == place.y) return;
        range.first = anchors[anchor_at(grid, place, before)].first;
        if (after < of_anchors.height) range.last = anchors[anchor_at(grid, place, after)].last;
    }

    const __global Sample* line = LINE(in, place, along_z);
    const i64 stride = STRIDE(in, along_z);
    const int position = place.y * BAND, start = clamp(position, range.first, range.last);
    const int reach = max(start - range.first, range.last - start);
    Samples best = (Samples)SAMPLE_MAX, source = (Samples)(Sample)start;
    // Outwards, until the distance alone costs more than every lane's best.
    for (int offset = 0; offset <= reach; offset += 4) {
        UNROLL
        for (int tap = 0; tap < 8; ++tap) {
            const int j =
                tap < 4 ? max(start - offset - tap, range.first) : min(start + offset + tap - 4, range.last);
            const Samples costs = LOAD_LANES(Samples, line + j * stride) +
                                  (Sample)(j - position) * (j - position) * (Sample)weight;
            EACH_LANE(i) source[i] = costs[i] < best[i] ? j : source[i];
            best = min_lanes(best, costs);
        }
        Sample worst = 0;
        EACH_LANE(i) worst = best[i] > worst ? best[i] : worst;
        const Sample nearest_left = abs(start - position) + offset + 4;
        if (nearest_left * nearest_left * (Sample)weight >= worst) break;
    }
    Sources found = {grid.height, 0};
    EACH_LANE(i) {
        found.first = min(found.first, (int)source[i]);
        found.last = max(found.last, (int)source[i]);
    }
    anchors[anchor_at(grid, place, place.y)] = found;
}

#if IS_LAST
typedef f32 Result;
#else
typedef Sample Result;
#endif
DECLARE_VECTOR(Results, Result, LANES);

// Correctly rounded, which OpenCL promises only of doubles.
INLINE f32 root_of(Sample cost) {
#if PTX_ARCHITECTURE
    if (cost > 1 << 24) return sqrt((f64)cost);
    f32 root = cost;
    asm("sqrt.rn.f32 %0, %0;" : "+f"(root));
    return root;
#elif HAS_DOUBLES
    return sqrt((f64)cost);
#else
    return sqrt((f32)cost);
#endif
}

INLINE Result result_of(Sample cost, f32 unit) {
#if IS_LAST
    // The root of 0 takes a GPU's slow path.
    const f32 length = root_of(cost > 0 ? cost : 1) * unit;
    return cost == 0 ? 0 : cost < UNREACHED ? length : INFINITY;
#else
    return cost < UNREACHED ? cost : UNREACHED;
#endif
}

KERNEL fill_bands(const Grid grid, INPUT(Sample, in), const int along_z, const i64 weight,
                  const __global Sources* restrict anchors, const f32 unit, OUTPUT(Result, out)) {
    const Place place = own_place(grid, LANES, BAND);
    if (place.plane >= grid.planes) return;
    const int first = anchors[anchor_at(grid, place, place.y / BAND)].first;
    const int last = anchors[anchor_at(grid, place, place.y / BAND + 1)].last;

    // The term weight × row² is the same for every j, so it is added at the end.
    Samples best[BAND];
    UNROLL
    for (int row = 0; row < BAND; ++row) best[row] = (Samples)UNREACHED;
    const i64 stride = STRIDE(in, along_z);
    const __global Sample* from = LINE(in, place, along_z) + first * stride;
    for (int ahead = first - place.y; ahead <= last - place.y; ++ahead, from += stride) {
        const Sample slope = ahead * (Sample)weight;
        const Samples costs = LOAD_LANES(Samples, from) + slope * ahead;
        UNROLL
        for (int row = 0; row < BAND; ++row) best[row] = min_lanes(best[row], costs - slope * (2 * row));
    }

    __global Result* to = LINE(out, place, along_z) + place.y * STRIDE(out, along_z);
    UNROLL
    for (int row = 0; row < BAND; ++row) {
        Results results;
        EACH_LANE(i) results[i] = result_of(best[row][i] + row * row * (Sample)weight, unit);
        if (place.y + row < grid.height) STORE_LANES(Results, to + row * STRIDE(out, along_z), results);
    }
}
