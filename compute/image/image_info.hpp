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

/// How a file says that its values should be shown. It never changes a value.
struct Appearance {
    bool zeroIsWhite = false;
    /// None, or 0xRRGGBB for each of 256 values.
    std::vector<std::uint32_t> palette;

    bool operator==(const Appearance&) const = default;
};

/// Everything about an image but its samples.
struct ImageInfo {
    Shape shape;
    SampleType type = SampleType::u8;
    ChannelRoles roles;
    ImageKind kind = ImageKind::intensity;
    Calibration calibration;
    ValidArea validArea;
    /// Read it through the two functions below, as it suits only some of the images that steps make.
    Appearance appearance;

    Region region() const { return shape.region(); }

    /// The channels other than alpha.
    Interval dataChannels() const { return {0, shape.channels - (roles.alpha ? 1 : 0)}; }

    bool isOneIntensity() const { return kind == ImageKind::intensity && dataChannels().size() == 1; }
    bool showsZeroAsWhite() const { return appearance.zeroIsWhite && isOneIntensity(); }
    bool hasPalette() const {
        return !appearance.palette.empty() && type == SampleType::u8 && isOneIntensity();
    }

    /// For results that are new intensities, such as derivatives and sums.
    ImageInfo asIntensity(SampleType newType) const {
        ImageInfo changed = *this;
        changed.type = newType;
        changed.kind = ImageKind::intensity;
        changed.appearance = {};
        return changed;
    }

    bool operator==(const ImageInfo&) const = default;
};

}  // namespace reticle
