#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "compute/image/image_info.hpp"
#include "compute/pipeline/parameter.hpp"
#include "compute/view/lut.hpp"

namespace reticle {

struct ChannelLook {
    /// Stands for the image's own palette.
    static constexpr auto fileLut = "from_file";

    bool isVisible = true;
    std::string lut = "gray";

    Lut colorsFor(const ImageInfo& info) const;
    /// Whether the samples pick unrelated colours, so that they must be neither stretched nor averaged.
    bool isIndexed(const ImageInfo& info) const;
};

struct OverlayLook {
    /// Labels have colours of their own.
    Color color = 0;
    double opacity = 0;
    bool hasOutlines = false;
    bool hasNumbers = false;
    /// A column of the labels' table, or empty.
    std::string colorBy;
};

/// One label in one plane, or in one volume.
struct ObjectId {
    std::int64_t label = 0;
    PlaneIndex plane;

    bool operator==(const ObjectId&) const = default;
};

/// How a document is drawn. Nothing here changes a result.
struct Display {
    /// One for each channel but alpha. All steps with the same channels share them.
    std::vector<ChannelLook> channelsOf(const ImageInfo& info) const;
    void setChannel(const ImageInfo& info, int channel, ChannelLook look);

    const OverlayLook& overlayOf(ImageKind kind) const { return overlays_[slotOf(kind)]; }
    OverlayLook& overlayOf(ImageKind kind) { return overlays_[slotOf(kind)]; }

    /// Each step has its own contrast, which is automatic until it is set. A colour's channels share one.
    std::optional<Range> limitsOf(int stepKey, const ImageInfo& info, int channel) const;
    void setLimits(int stepKey, const ImageInfo& info, int channel, std::optional<Range> limits);

    int slice = 0;
    int frame = 0;
    /// The one whose contrast and colours are edited.
    int activeChannel = 0;
    bool showsImageUnderOverlay = true;
    bool showsScaleBar = true;
    std::optional<ObjectId> selectedObject;

private:
    static int slotOf(ImageKind kind) { return std::min(static_cast<int>(kind), 2); }

    std::map<std::tuple<int, bool, bool, bool>, std::vector<ChannelLook>> channels_;
    std::map<std::tuple<int, SampleType, int>, Range> limits_;
    /// For intensities, masks and labels.
    std::array<OverlayLook, 3> overlays_{{{0xffb020, 0.9}, {0xff3b4a, 0.5}, {0, 0.2, true}}};
};

constexpr bool isLabels(ImageKind kind) {
    return kind == ImageKind::labels2d || kind == ImageKind::labels3d;
}

}  // namespace reticle
