#include "compute/device/device_image.hpp"

#include "compute/base/arithmetic.hpp"
#include "compute/base/error.hpp"
#include "compute/device/device.hpp"

namespace reticle {
namespace {

constexpr int widestMargin = 32;
constexpr int cacheLineBytes = 128;

/// Where a region's samples lie in their buffer, in samples.
struct Placement {
    Region addressable;
    Strides strides;
    std::int64_t offset;
    std::int64_t size;
};

Placement place(SampleType type, const Region& region) {
    // Small planes get a small margin, so that a stack of them does not swell.
    const Halo margin{std::min(widestMargin, region.x.size() / 4),
                      std::min(widestMargin, region.y.size() / 8), 0};
    const int alignment = std::max(DeviceImage::columnAlignment, cacheLineBytes / bytesPerSample(type));
    const int lead = region.x.begin - roundDown(region.x.begin, DeviceImage::columnAlignment);

    // A row's left margin is the tail of the row above, which keeps its first sample on a cache line.
    const std::int64_t pitch = roundUp<std::int64_t>(lead + region.x.size() + 2 * margin.x, alignment);
    const std::int64_t plane = pitch * (region.y.size() + 2 * margin.y);
    const int slack = DeviceImage::overreadBytes / bytesPerSample(type) + alignment;
    return {region.grown(margin), Strides::forPlanes(region, pitch, plane), slack + margin.y * pitch + lead,
            plane * region.planeCount() + 2 * slack};
}

}  // namespace

DeviceImage::DeviceImage(Device& device, const ImageInfo& info, const Region& region)
    : info_(std::make_shared<ImageInfo>(info)), region_(region) {
    if (info.type == SampleType::f64 && !device.limits().hasDoubles) {
        throw DeviceError(
            concat(device.info().name, " cannot compute with f64 samples. Choose another device"));
    }
    const Placement placement = place(info.type, region);
    storage_ = std::make_shared<Storage>(Storage{device.allocate(bytesFor(info.type, region)), region,
                                                 placement.addressable, placement.strides, placement.offset});
}

std::size_t DeviceImage::bytesFor(SampleType type, const Region& region) {
    return static_cast<std::size_t>(place(type, region).size) * bytesPerSample(type);
}

DeviceImage DeviceImage::view(const Region& part) const {
    if (!addressable().contains(part)) throw std::logic_error("a view reaches outside its device image");
    DeviceImage result = *this;
    result.region_ = part;
    return result;
}

DeviceImage DeviceImage::describedAs(const ImageInfo& info) const {
    DeviceImage result = *this;
    result.info_ = std::make_shared<ImageInfo>(info);
    return result;
}

std::int64_t DeviceImage::offset() const {
    return storage_->offset + strides().between(storage_->region, region_);
}

KernelLayout DeviceImage::layout() const {
    return {offset(),
            strides().channel,
            strides().slice,
            strides().frame,
            static_cast<std::int32_t>(strides().row),
            region_.x.begin,
            region_.y.begin,
            width(),
            height(),
            region_.channels.size(),
            region_.slices.size(),
            region_.frames.size()};
}

Region withAlignedColumns(const Region& region, int imageWidth) {
    return region.with(&Region::x,
                       {roundDown(region.x.begin, DeviceImage::columnAlignment),
                        std::min(roundUp(region.x.end, DeviceImage::columnAlignment), imageWidth)});
}

}  // namespace reticle
