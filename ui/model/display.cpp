#include "ui/model/display.hpp"

namespace reticle {
namespace {

std::tuple<int, bool, bool, bool> channelsKey(const ImageInfo& info) {
    return {info.dataChannels().size(), info.roles.rgb, info.hasPalette(), info.showsZeroAsWhite()};
}

std::tuple<int, SampleType, int> limitsKey(int stepKey, const ImageInfo& info, int channel) {
    return {stepKey, info.type, info.roles.rgb && channel < 3 ? 0 : channel};
}

}  // namespace

Lut ChannelLook::colorsFor(const ImageInfo& info) const {
    if (lut != fileLut) return lutNamed(lut);
    Lut palette;
    std::ranges::copy(info.appearance.palette, palette.begin());
    return palette;
}

bool ChannelLook::isIndexed(const ImageInfo& info) const {
    const auto jumps = [](Color a, Color b) {
        constexpr int smoothStep = 24;
        return std::ranges::any_of(std::array{0, 8, 16}, [&](int shift) {
            return std::abs(static_cast<int>(a >> shift & 255) - static_cast<int>(b >> shift & 255)) >
                   smoothStep;
        });
    };
    const std::vector<Color>& palette = info.appearance.palette;
    return lut == fileLut && std::ranges::adjacent_find(palette, jumps) != palette.end();
}

std::vector<ChannelLook> Display::channelsOf(const ImageInfo& info) const {
    if (const auto chosen = channels_.find(channelsKey(info)); chosen != channels_.end())
        return chosen->second;

    if (info.hasPalette()) return {{.lut = ChannelLook::fileLut}};
    if (info.showsZeroAsWhite()) return {{.lut = "inverted"}};

    std::vector<ChannelLook> looks(info.dataChannels().size(), {.isVisible = false});
    const std::vector<std::string> luts = defaultLutNames(info.dataChannels().size(), info.roles.rgb);
    for (std::size_t i = 0; i < luts.size(); ++i) looks[i] = {true, luts[i]};
    return looks;
}

void Display::setChannel(const ImageInfo& info, int channel, ChannelLook look) {
    std::vector<ChannelLook> looks = channelsOf(info);
    looks.at(channel) = std::move(look);
    channels_[channelsKey(info)] = std::move(looks);
}

std::optional<Range> Display::limitsOf(int stepKey, const ImageInfo& info, int channel) const {
    const auto chosen = limits_.find(limitsKey(stepKey, info, channel));
    return chosen != limits_.end() ? std::optional(chosen->second) : std::nullopt;
}

void Display::setLimits(int stepKey, const ImageInfo& info, int channel, std::optional<Range> limits) {
    if (limits) {
        limits_[limitsKey(stepKey, info, channel)] = *limits;
    } else {
        limits_.erase(limitsKey(stepKey, info, channel));
    }
}

}  // namespace reticle
