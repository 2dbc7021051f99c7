#pragma once

#include "compute/device/device.hpp"

namespace reticle {

/// How far a peak of the distance map must rise above a neck to be an object of its own: the sum of the two.
struct Prominence {
    /// In pixel widths.
    float absolute = 0;
    /// A share of the peak's height.
    float relative = 0;
};

/// Labels the objects of whole planes or of a volume, cut apart at their necks.
void splitObjects(Device& device, const DeviceImage& input, bool isVolume, Prominence prominence,
                  const DeviceImage& output);

}  // namespace reticle
