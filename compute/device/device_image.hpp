#pragma once

#include <optional>

#include "compute/device/buffer.hpp"
#include "compute/image/host_view.hpp"
#include "compute/image/image_info.hpp"

namespace reticle {

class Device;

/// The twin of Layout in kernels/image.cl.
struct KernelLayout {
    std::int64_t offset, channelStride, sliceStride, frameStride;
    std::int32_t pitch, x, y, width, height, channels, slices, frames;
};

/// A region of an image in device memory. Copies and views share the samples.
///
/// Columns that are multiples of columnAlignment are aligned for any vector. Planes have a margin, in which
/// withBorder() puts what lies outside the image, and a row can be read overreadBytes past either end.
class DeviceImage {
public:
    static constexpr int columnAlignment = 64;
    static constexpr int overreadBytes = 4096;

    /// The samples start undefined. The region may reach outside the image.
    DeviceImage(Device& device, const ImageInfo& info, const Region& region);

    /// What the constructor allocates.
    static std::size_t bytesFor(SampleType type, const Region& region);

    const ImageInfo& info() const { return *info_; }
    SampleType type() const { return info_->type; }
    const Region& region() const { return region_; }
    int width() const { return region_.x.size(); }
    int height() const { return region_.y.size(); }
    int planeCount() const { return static_cast<int>(region_.planeCount()); }

    /// `part` is in the image's coordinates and may be anywhere within addressable().
    DeviceImage view(const Region& part) const;
    DeviceImage channel(int index) const {
        return view(region_.with(&Region::channels, Interval::at(index)));
    }

    /// The same samples under another description of equal type.
    DeviceImage describedAs(const ImageInfo& info) const;

    /// The allocated region with its margin.
    const Region& addressable() const { return storage_->addressable; }

    const Buffer& buffer() const { return storage_->buffer; }
    const Strides& strides() const { return storage_->strides; }
    /// In samples, from the buffer's start to the region's first sample.
    std::int64_t offset() const;
    KernelLayout layout() const;

private:
    friend bool mayContainNaN(Device& device, const DeviceImage& image);

    struct Storage {
        Buffer buffer;
        Region region;
        Region addressable;
        Strides strides;
        std::int64_t offset = 0;
        std::optional<bool> containsNaN;
    };

    std::shared_ptr<Storage> storage_;
    std::shared_ptr<const ImageInfo> info_;
    Region region_;
};

/// The region, widened to aligned columns as far as the image reaches.
Region withAlignedColumns(const Region& region, int imageWidth);

}  // namespace reticle
