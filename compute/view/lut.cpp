#include "compute/view/lut.hpp"

#include <algorithm>
#include <cmath>

#include "compute/base/error.hpp"
#include "compute/base/text.hpp"

namespace reticle {
namespace {

struct Gradient {
    std::string name;
    /// Evenly spaced.
    std::vector<Color> stops;
};

const std::vector<Gradient>& gradients() {
    static const std::vector<Gradient> all{
        {"gray", {0x000000, 0xffffff}},
        {"inverted", {0xffffff, 0x000000}},
        {"viridis",
         {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725}},
        {"inferno",
         {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4}},
        {"diverging", {0x3b4cc0, 0x8db0fe, 0xdddddd, 0xf4987a, 0xb40426}},
        {"red", {0x000000, 0xff0000}},
        {"green", {0x000000, 0x00ff00}},
        {"blue", {0x000000, 0x0000ff}},
        {"cyan", {0x000000, 0x00ffff}},
        {"magenta", {0x000000, 0xff00ff}},
        {"yellow", {0x000000, 0xffff00}}};
    return all;
}

Color mixed(Color from, Color to, double share) {
    Color result = 0;
    for (const int shift : {0, 8, 16, 24}) {
        const double level = std::lerp(from >> shift & 255, to >> shift & 255, share);
        result |= static_cast<Color>(std::lround(level)) << shift;
    }
    return result;
}

/// `position` runs from 0 to 1.
Color colorAlong(const std::vector<Color>& stops, double position) {
    const double scaled = position * static_cast<double>(stops.size() - 1);
    const std::size_t before = std::min(static_cast<std::size_t>(scaled), stops.size() - 2);
    return mixed(stops[before], stops[before + 1], scaled - static_cast<double>(before));
}

Lut lutAlong(const std::vector<Color>& stops) {
    Lut lut;
    for (int i = 0; i < 256; ++i) lut[i] = colorAlong(stops, i / 255.0);
    return lut;
}

}  // namespace

std::vector<std::string> defaultLutNames(int channels, bool isRgb) {
    if (channels == 1) return {"gray"};
    if (isRgb) return {"red", "green", "blue"};
    // The first two stay apart for people who confuse red and green.
    std::vector<std::string> stains{"green", "magenta", "blue", "yellow", "cyan", "red"};
    stains.resize(std::min<std::size_t>(channels, stains.size()));
    return stains;
}

std::vector<std::string> lutNames() {
    std::vector<std::string> names(gradients().size());
    std::ranges::transform(gradients(), names.begin(), &Gradient::name);
    return names;
}

Lut lutNamed(std::string_view name) {
    const auto gradient = std::ranges::find(gradients(), name, &Gradient::name);
    if (gradient == gradients().end()) {
        throw UsageError(concat("there is no colour map \"", name, "\". Use ", join(lutNames(), ", ")));
    }
    return lutAlong(gradient->stops);
}

Lut distinctColors() {
    const std::vector<Color> hues{0xff4d4d, 0xffd21f, 0x4dff62, 0x2ee6ff, 0x6680ff, 0xff4dff, 0xff4d4d};
    // Steps of the golden ratio never come back near a recent hue.
    constexpr double goldenStep = 0.6180339887498949;
    Lut lut;
    for (int i = 0; i < 256; ++i) lut[i] = colorAlong(hues, std::fmod(i * goldenStep, 1.0));
    return lut;
}

Color withOpacity(Color color, double opacity) {
    return mixed(0, color | 0xff000000, opacity);
}

Lut veil(Color color, double first, double last) {
    return lutAlong({withOpacity(color, first), withOpacity(color, last)});
}

}  // namespace reticle
