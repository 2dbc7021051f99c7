// Turns samples into the points that mean shift compares. What is no data becomes a point that is similar
// to nothing, so that the search needs no bounds.

#include "kernels/lanes.cl"

typedef POINT_TYPE Point;
DECLARE_VECTOR(Points, Point, LANES);

#if IS_PACKED
// The fourth byte is 0 in a colour, so this is at least 255 from any.
#define NO_POINT 0xff000000u
#define PLANES 1
#else
#define NO_POINT NAN
#define PLANES COLOURS
#endif

INLINE Points load_points(const __global Sample* at, i64 channel_stride) {
    Points points = CONVERT_VECTOR(Points, LOAD_LANES(Samples, at));
#if IS_PACKED
    points |= CONVERT_VECTOR(Points, LOAD_LANES(Samples, at + channel_stride)) << (Points)8u;
    points |= CONVERT_VECTOR(Points, LOAD_LANES(Samples, at + 2 * channel_stride)) << (Points)16u;
#endif
    return points;
}

// `spans` is null where every pixel is valid.
KERNEL pack_points(INPUT(Sample, in), OUTPUT(Point, out), const __global Span* spans) {
    const Strip strip = own_strip(out, ROWS);
    const int left = out.x + strip.x;
    for (int row = strip.y; row < strip.y + strip.rows; ++row) {
        const int y = out.y + row;
        Span valid = {in.x, y >= in.y && y < in.y + in.height ? in.x + in.width : in.x};
        if (spans && valid.end > valid.begin) {
            valid.begin = max(valid.begin, spans[y].begin);
            valid.end = min(valid.end, spans[y].end);
        }
        UNROLL
        for (int plane = 0; plane < PLANES; ++plane) {
            Points points = (Points)(Point)NO_POINT;
            if (valid.begin < valid.end && left < valid.end && left + LANES > valid.begin) {
                points = load_points(AT(in, strip.plane, left - in.x, y - in.y) + plane * in.channel_stride,
                                     in.channel_stride);
                EACH_LANE(i)
                points[i] = left + i >= valid.begin && left + i < valid.end ? points[i] : NO_POINT;
            }
            STORE_LANES(Points, AT(out, strip.plane, strip.x, row) + plane * out.channel_stride, points);
        }
    }
}
