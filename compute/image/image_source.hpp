#pragma once

#include <atomic>
#include <utility>

#include "compute/image/host_view.hpp"
#include "compute/image/image_info.hpp"

namespace reticle {

/// An image whose samples are fetched on demand: a file, host memory or a step's result.
class ImageSource {
public:
    explicit ImageSource(ImageInfo info) : info_(std::move(info)) {}
    ImageSource(const ImageSource&) = delete;
    ImageSource& operator=(const ImageSource&) = delete;
    virtual ~ImageSource() = default;

    const ImageInfo& info() const { return info_; }

    /// Differs for every source of this process. Cache keys start from it.
    std::uint64_t identity() const { return identity_; }

    /// Fills `destination` with the samples of its region. Throws an Error that names the cause.
    virtual void read(const HostView& destination) const = 0;

private:
    static inline std::atomic<std::uint64_t> nextIdentity{1};

    ImageInfo info_;
    std::uint64_t identity_ = nextIdentity++;
};

}  // namespace reticle
