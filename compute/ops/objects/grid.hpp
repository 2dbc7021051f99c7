#pragma once

#include "compute/device/device.hpp"

namespace reticle {

/// Whole planes, or one whole volume, as the object kernels number them. The twin of Grid in grid.cl.
struct Grid {
    static constexpr int wordPixels = 32;

    /// Throws a UsageError for a region whose pixels 32 bits cannot number.
    Grid(const Region& region, bool isVolume);

    std::size_t wordCount() const { return static_cast<std::size_t>(planes) * height * words; }
    std::size_t pixelCount() const { return static_cast<std::size_t>(planes) * height * width; }

    /// A work-item for each block of pixels. The twin of own_place().
    Extent items(int columns = wordPixels, int rows = 1) const;

    int width;
    int height;
    int planes;
    /// How many planes an object may span: 1, or all.
    int depth;
    /// In each row of a bit-packed plane.
    int words;
};

/// For a kernel under compute/ops/ whose work-items are numbered along one axis and do not cooperate.
KernelSpec flatKernel(const Device& device, std::string_view file, std::string entry,
                      SampleType type = SampleType::u8);

Extent flatItems(std::size_t count);

/// Whole-number weights for squared steps along x, y and z, so that lengths compare exactly on any device.
struct Metric {
    /// Weighted squares stay below 2^60, up to 32 pixels beyond the grid.
    Metric(const Grid& grid, const Calibration& calibration);

    /// All 1 where the sides are equal.
    std::array<std::int64_t, 3> weights{1, 1, 1};
    /// The length, in pixel widths, that a weighted square of 1 stands for.
    double unit = 1;
};

}  // namespace reticle
