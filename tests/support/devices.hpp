#pragma once

#include "compute/device/device.hpp"

namespace reticle::test {

/// The ids of all devices present. Without a GPU there is also "as-gpu": the CPU running the GPU-shaped
/// kernels, each of which NVRTC must compile too. RETICLE_TEST_DEVICES, a list with commas, overrides this.
std::vector<std::string> deviceNames();

/// Opened once. With RETICLE_DUMP_KERNELS set to a folder, "as-gpu" leaves its CUDA programs and cubins
/// there.
Device& deviceNamed(const std::string& name);

}  // namespace reticle::test
