#pragma once

#include "compute/device/device.hpp"
#include "compute/image/image_source.hpp"

namespace reticle {

/// Fills `image` from the same region of `source`, which reads straight into pinned or device memory.
void upload(Device& device, const ImageSource& source, const DeviceImage& image);

/// Copies `image` into the same region of `destination`, which must contain it.
void download(Device& device, const DeviceImage& image, const HostView& destination);

}  // namespace reticle
