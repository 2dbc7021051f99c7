#pragma once

#include <memory>

#include "compute/image/image_source.hpp"

namespace reticle {

/// A whole image in host memory. Fill it before handing it on: results are cached by its identity.
class HostImage final : public ImageSource {
public:
    /// The samples start undefined.
    explicit HostImage(const ImageInfo& info)
        : ImageSource(info),
          samples_(std::make_unique_for_overwrite<std::byte[]>(info.region().sampleCount() *
                                                               bytesPerSample(info.type))) {}

    static std::shared_ptr<HostImage> copyOf(const ImageSource& source) {
        auto image = std::make_shared<HostImage>(source.info());
        source.read(image->view());
        return image;
    }

    std::byte* data() const { return samples_.get(); }
    HostView view() const { return HostView::compact(data(), info().type, info().region()); }
    void read(const HostView& destination) const override { copySamples(view(), destination); }

private:
    std::unique_ptr<std::byte[]> samples_;
};

}  // namespace reticle
