// Images as kernel parameters. Positions count from the first pixel of the region that was passed.

#include "kernels/sample.cl"

// The twin of KernelLayout. Distances are in samples; x and y say where the region lies in its image.
typedef struct {
    i64 offset, channel_stride, slice_stride, frame_stride;
    int pitch, x, y, width, height, channels, slices, frames;
} Layout;

// Each takes one DeviceImage, and gives its Layout the name.
#define INPUT(type, name) const __global type* restrict name##_samples, const Layout name
#define OUTPUT(type, name) __global type* restrict name##_samples, const Layout name

// Planes are numbered with channels fastest, then slices, then frames.
INLINE i64 plane_offset(const Layout layout, u32 plane) {
    if (layout.channels == 1 && layout.frames == 1) return plane * layout.slice_stride;
    if (layout.slices == 1 && layout.frames == 1) return plane * layout.channel_stride;
    const u32 stack = plane / layout.channels;
    return plane % layout.channels * layout.channel_stride + stack % layout.slices * layout.slice_stride +
           stack / layout.slices * layout.frame_stride;
}

// The address of a pixel of an INPUT or OUTPUT.
#define AT(name, plane, column, row) \
    (name##_samples + (name.offset + plane_offset(name, plane) + (i64)(row) * name.pitch + (column)))

// The twin of Interval. ValidSpans holds one for each row of the image, in the image's coordinates.
typedef struct {
    int begin, end;
} Span;
