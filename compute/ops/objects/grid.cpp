#include "compute/ops/objects/grid.hpp"

#include "compute/base/arithmetic.hpp"
#include "compute/base/error.hpp"

namespace reticle {

Grid::Grid(const Region& region, bool isVolume)
    : width(region.x.size()),
      height(region.y.size()),
      planes(static_cast<int>(region.planeCount())),
      depth(isVolume ? planes : 1),
      words(divideUp(width, wordPixels)) {
    constexpr std::size_t maxPixels = 4'000'000'000;
    if (pixelCount() > maxPixels) {
        throw UsageError(concat("it takes each ", isVolume ? "volume" : "plane",
                                " whole, and so at most 4 billion pixels. Crop or resize the image"));
    }
}

Extent Grid::items(int columns, int rows) const {
    return flatItems(static_cast<std::size_t>(planes) * divideUp(height, rows) * divideUp(width, columns));
}

KernelSpec flatKernel(const Device& device, std::string_view file, std::string entry, SampleType type) {
    return {.file = concat("ops/", file),
            .entry = std::move(entry),
            .group = {device.isGpuShaped() ? 128 : 64},
            .type = type};
}

Extent flatItems(std::size_t count) {
    constexpr std::size_t maxItems = 2'000'000'000;
    if (count > maxItems) throw UsageError("the image has too many separate parts. Crop or smooth it");
    return {static_cast<int>(count)};
}

Metric::Metric(const Grid& grid, const Calibration& calibration) {
    const std::array extents{grid.width, grid.height, grid.depth};
    std::array<double, 3> ratios{};
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        ratios[axis] =
            axis == 2 && grid.depth == 1 ? 1 : calibration.pixelSize[axis] / calibration.pixelSize[0];
        longest = std::hypot(longest, ratios[axis] * (extents[axis] + 32));
    }
    if (ratios[1] == 1 && ratios[2] == 1) return;

    const double scale = std::ldexp(1.0, 29 - std::ilogb(longest));
    for (int axis = 0; axis < 3; ++axis) {
        weights[axis] = std::max(std::llround(ratios[axis] * scale * ratios[axis] * scale), 1LL);
    }
    unit = 1 / scale;
}

}  // namespace reticle
