#include "ui/model/display.hpp"

namespace reticle {
namespace {

std::pair<int, bool> channelsKey(const ImageInfo& info) {
    return {info.dataChannels().size(), info.roles.rgb};
}

std::tuple<int, SampleType, int> limitsKey(int stepKey, const ImageInfo& info, int channel) {
    return {stepKey, info.type, info.roles.rgb && channel < 3 ? 0 : channel};
}

}  // namespace

std::vector<ChannelLook> Display::channelsOf(const ImageInfo& info) const {
    if (const auto chosen = channels_.find(channelsKey(info)); chosen != channels_.end())
        return chosen->second;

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
