#pragma once

#include "compute/kernels/border.hpp"
#include "compute/pipeline/operation.hpp"

namespace reticle {

/// Standard deviations in pixels. Zero leaves an axis as it is.
struct Sigmas {
    static constexpr double max = 400;

    double x = 0;
    double y = 0;
    double z = 0;

    /// The kernel's radii: floor(4σ + 0.5).
    Halo halo() const;
};

/// `input` must cover regionWithHalo() of the output's region, and have the output's type.
void gaussianBlur(Device& device, const DeviceImage& input, const DeviceImage& output, Sigmas sigmas,
                  Border border = {});

Operation gaussianOperation();

}  // namespace reticle
