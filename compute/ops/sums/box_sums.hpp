#pragma once

#include "compute/device/device.hpp"
#include "compute/pipeline/arguments.hpp"

namespace reticle {

/// A window's columns must fit the local memory of any GPU.
inline constexpr int largestBoxRadius = 255;

/// Runs a kernel that includes box.cl; `spec` needs its file, entry and own defines. `input` must be readable
/// `radius` outside the output's region, and `addArguments` adds what follows BOX_SUMS.
void sumBoxes(Device& device, KernelSpec spec, int bytesPerBox, const DeviceImage& input,
              const DeviceImage& output, int radius,
              const std::function<void(KernelArguments&)>& addArguments);

/// The mean of the square around each pixel, without NaN. `input` is as above.
void boxMean(Device& device, const DeviceImage& input, const DeviceImage& output, int radius);

}  // namespace reticle
