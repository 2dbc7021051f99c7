#pragma once

#include "compute/ops/objects/grid.hpp"

namespace reticle {

/// Fills `output`, of f32, with each pixel's distance from the nearest that `foreground` does not have, or
/// with infinity if there is none. A pixel counts as `pixelWidth` wide, and its other sides are in the
/// proportions of the output's calibration.
void mapDistances(Device& device, const Grid& grid, const Buffer& foreground, double pixelWidth,
                  const DeviceImage& output);

}  // namespace reticle
