#pragma once

#include "compute/pipeline/lazy_image.hpp"
#include "compute/pipeline/parameter.hpp"
#include "compute/view/lut.hpp"

namespace reticle {

/// A row or column of screen pixels laid over an image, in which pixel k reaches from k to k + 1.
struct ScreenAxis {
    int pixels = 0;
    /// Where the first screen pixel starts.
    double start = 0;
    /// Image pixels for each screen pixel.
    double step = 1;

    double end() const { return start + pixels * step; }
    bool operator==(const ScreenAxis&) const = default;
};

struct ScreenGrid {
    ScreenAxis x, y;
    int slice = 0;
    int frame = 0;

    bool isEmpty() const { return x.pixels <= 0 || y.pixels <= 0; }

    /// What is read of an image. It is rounded outwards, so that a small pan finds it in the cache.
    Region regionOf(const Shape& shape) const;

    bool operator==(const ScreenGrid&) const = default;
};

/// What a screen pixel shows of the image pixels that it covers, when there are several.
enum class Sampling {
    /// Their mean, without NaN.
    area,
    /// The middle one, for values that are only names.
    nearest,
};

struct ChannelPaint {
    int channel = 0;
    Range limits{0, 255};
    Lut lut{};
};

struct ObjectPaint {
    /// Their alpha is ignored.
    Lut colors{};
    /// An index into `colors` for each label. Labels beyond it take the colours in turn.
    std::vector<std::uint8_t> shades;
    double fillOpacity = 0;
    /// In screen pixels, inside each object.
    int outlineWidth = 1;
    /// The label that stands out; 0 for none.
    int selected = 0;
};

/// A picture on a device, which starts black and takes one layer after another.
class Screen {
public:
    /// The grid must not be empty.
    Screen(Device& device, const ScreenGrid& grid);

    void paint(const LazyImage& image, const std::vector<ChannelPaint>& channels,
               Sampling sampling = Sampling::area);

    /// Fills and outlines the non-zero pixels of labels or a mask.
    void paintObjects(const LazyImage& image, int channel, const ObjectPaint& paint);

    /// Copies the picture to rows of 0xffRRGGBB without gaps.
    void read(Color* pixels) const;

private:
    Device& device_;
    ScreenGrid grid_;
    DeviceImage pixels_;
};

}  // namespace reticle
