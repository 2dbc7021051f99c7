#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace reticle {

/// 0xAARRGGBB, premultiplied. Painting one dims what lies below by its alpha and then adds its colour, so
/// an alpha of 0 adds light, as fluorescence channels do.
using Color = std::uint32_t;

/// The colours from the lower contrast limit to the upper.
using Lut = std::array<Color, 256>;

std::vector<std::string> lutNames();

/// Its colours add light.
Lut lutNamed(std::string_view name);

/// The name of each channel's colours at first. It ends before the channels that start hidden.
std::vector<std::string> defaultLutNames(int channels, bool isRgb);

/// Bright colours, of which neighbours differ as much as they can.
Lut distinctColors();

/// Makes `color` cover what lies below, by a share from 0 to 1.
Color withOpacity(Color color, double opacity);

/// One colour, whose opacity runs from `first` to `last`.
Lut veil(Color color, double first, double last);

}  // namespace reticle
