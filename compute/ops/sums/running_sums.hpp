#pragma once

#include "compute/device/device.hpp"

namespace reticle {

/// In the order of the `axis` parameter's choices.
enum class SumAxis { x, y, z, t, xy };

std::vector<Region::Axis> summedAxes(SumAxis axis);

/// Integers give i64, and floats keep their type.
inline SampleType totalTypeOf(SampleType type) {
    return isFloat(type) ? type : SampleType::i64;
}

/// The size of a Sum in sum.cl.
inline int bytesPerSum(SampleType type) {
    return type == SampleType::i64 ? 16 : 8;
}

/// Sums from the start of the two images' common region, whose first column must be aligned.
void runningSums(Device& device, const DeviceImage& input, const DeviceImage& output, SumAxis axis,
                 bool exclusive);

}  // namespace reticle
