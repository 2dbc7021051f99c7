#pragma once

#include "compute/base/text.hpp"
#include "compute/image/image_info.hpp"

namespace reticle {

inline const char* nameOf(ImageKind kind) {
    constexpr std::array names{"intensity", "mask", "labels2d", "labels3d"};
    return names[static_cast<std::size_t>(kind)];
}

/// Such as "512 × 512 u16, 2 channels, 17 slices".
inline std::string describeImage(const ImageInfo& info) {
    std::string text = concat(info.shape.width, " × ", info.shape.height, ' ', nameOf(info.type));
    const int channels = info.dataChannels().size();
    if (info.roles.rgb) text += " RGB";
    if (channels > (info.roles.rgb ? 3 : 1)) text += concat(", ", channels, " channels");
    if (info.roles.alpha) text += " with alpha";
    if (info.shape.slices > 1) text += concat(", ", info.shape.slices, " slices");
    if (info.shape.frames > 1) text += concat(", ", info.shape.frames, " frames");
    return text;
}

}  // namespace reticle
