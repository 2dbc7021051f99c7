#pragma once

#include <cstddef>

#include "compute/image/region.hpp"
#include "compute/image/sample_type.hpp"

namespace reticle {

/// Distances between neighbours along each axis, in samples. Columns are always adjacent.
struct Strides {
    std::int64_t row = 0;
    std::int64_t channel = 0;
    std::int64_t slice = 0;
    std::int64_t frame = 0;

    /// For the planes of `region`, stored one after the other.
    static Strides forPlanes(const Region& region, std::int64_t row, std::int64_t plane) {
        const std::int64_t slice = plane * region.channels.size();
        return {row, plane, slice, slice * region.slices.size()};
    }

    /// From the first sample of `from` to the first sample of `to`.
    std::int64_t between(const Region& from, const Region& to) const {
        return (to.x.begin - from.x.begin) + (to.y.begin - from.y.begin) * row +
               (to.channels.begin - from.channels.begin) * channel +
               (to.slices.begin - from.slices.begin) * slice + (to.frames.begin - from.frames.begin) * frame;
    }
};

/// A region of an image in host memory that something else owns. Positions are the image's.
struct HostView {
    std::byte* data = nullptr;
    SampleType type = SampleType::u8;
    Region region;
    Strides strides;

    /// A view without gaps between its rows and planes.
    static HostView compact(std::byte* data, SampleType type, const Region& region);

    HostView view(const Region& part) const {
        return {data + strides.between(region, part) * bytesPerSample(type), type, part, strides};
    }

    /// Points at column region.x.begin.
    template <class T = std::byte>
    T* row(PlaneIndex plane, int y) const {
        return reinterpret_cast<T*>(view(region.with(plane).with(&Region::y, Interval::at(y))).data);
    }

    std::size_t rowBytes() const { return static_cast<std::size_t>(region.x.size()) * bytesPerSample(type); }
    double sample(PlaneIndex plane, int x, int y) const;
};

/// Copies the samples that both views cover. Their types must be equal.
void copySamples(const HostView& from, const HostView& to);

}  // namespace reticle
