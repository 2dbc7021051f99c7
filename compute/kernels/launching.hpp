#pragma once

#include "compute/base/arithmetic.hpp"
#include "compute/device/device.hpp"

namespace reticle {

/// How many samples fill one of a CPU's vector registers, or a GPU's widest load.
inline int lanesFor(const Device& device, int sampleBytes) {
    return device.limits().vectorBytes / sampleBytes;
}

/// A group for kernels whose work-items do not cooperate.
inline Extent stripGroup(const Device& device) {
    return device.isGpuShaped() ? Extent{32, 4} : Extent{16, 1};
}

/// A work-item for each `lanes` columns and `rows` rows of each plane. The twin of own_strip().
inline Extent stripItems(const DeviceImage& output, int lanes, int rows) {
    return {divideUp(output.width(), lanes), divideUp(output.height(), rows), output.planeCount()};
}

/// Cuts `region` into parts that each take a few tens of milliseconds and fit one launch, with a checkpoint
/// between them, so that long work can be cancelled and never trips a GPU's watchdog.
/// `instructionsPerSample` is a rough count for one lane. Cuts fall on multiples of `rowMultiple`.
void forEachLaunch(Device& device, const Region& region, double instructionsPerSample,
                   const std::function<void(const Region&)>& launch, int rowMultiple = 16);

}  // namespace reticle
