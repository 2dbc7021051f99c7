#pragma once

#include <functional>

#include "compute/device/device_image.hpp"

namespace reticle {

/// An image on a device, of which only the regions asked for are computed.
class LazyImage {
public:
    using TileVisitor = std::function<void(const DeviceImage&)>;

    virtual ~LazyImage() = default;

    virtual const ImageInfo& info() const = 0;
    virtual Device& device() const = 0;

    /// The region in one piece. It must lie inside the image.
    virtual DeviceImage read(const Region& region) const = 0;

    /// Covers the region with pieces that fit the device's memory, in storage order.
    virtual void forEachTile(const Region& region, const TileVisitor& visit) const = 0;
};

}  // namespace reticle
