#pragma once

#include "compute/image/calibration.hpp"
#include "compute/image/region.hpp"
#include "compute/image/sample_type.hpp"
#include "compute/image/valid_area.hpp"

namespace reticle {

enum class ImageKind { intensity, mask, labels2d, labels3d };

/// With neither flag the channels are independent, as fluorescence channels are.
struct ChannelRoles {
    /// The first three channels are one colour.
    bool rgb = false;
    /// The last channel is opacity.
    bool alpha = false;

    bool operator==(const ChannelRoles&) const = default;
};

/// Everything about an image but its samples.
struct ImageInfo {
    Shape shape;
    SampleType type = SampleType::u8;
    ChannelRoles roles;
    ImageKind kind = ImageKind::intensity;
    Calibration calibration;
    ValidArea validArea;

    Region region() const { return shape.region(); }

    /// The channels other than alpha.
    Interval dataChannels() const { return {0, shape.channels - (roles.alpha ? 1 : 0)}; }

    /// For results that are new intensities, such as derivatives and sums.
    ImageInfo asIntensity(SampleType newType) const {
        ImageInfo changed = *this;
        changed.type = newType;
        changed.kind = ImageKind::intensity;
        return changed;
    }

    bool operator==(const ImageInfo&) const = default;
};

}  // namespace reticle
