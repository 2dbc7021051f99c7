#include "ui/model/contrast_cache.hpp"

namespace reticle {
namespace {

constexpr std::size_t maxEntries = 128;

bool isColor(const ImageInfo& info, int channel) {
    return info.roles.rgb && channel < 3;
}

/// A photograph already looks as it is meant to.
bool isPhotograph(const ImageInfo& info, int channel) {
    return isColor(info, channel) && info.type == SampleType::u8;
}

}  // namespace

std::shared_ptr<const Histogram> ContrastCache::histogram(Evaluator& evaluator, const NodePtr& node,
                                                          const Region& region) {
    return entry(evaluator, node, region).histogram;
}

Range ContrastCache::limits(Evaluator& evaluator, const NodePtr& node, int channel) {
    if (const std::optional<Range> known = knownLimits(node, channel)) return *known;
    const Range limits =
        limitsOver(evaluator, node, channel, representativePlanes(node->info.shape, channel));
    settled_.push_front({{node->imageKey, channel}, limits});
    if (settled_.size() > maxEntries) settled_.pop_back();
    return limits;
}

std::optional<Range> ContrastCache::knownLimits(const NodePtr& node, int channel) {
    if (isPhotograph(node->info, channel)) return Range{0, 255};
    for (const auto& [key, limits] : settled_) {
        if (key == std::pair(node->imageKey, channel)) return limits;
    }
    return std::nullopt;
}

Range ContrastCache::visibleLimits(Evaluator& evaluator, const NodePtr& node, int channel,
                                   const Region& visible) {
    return limitsOver(evaluator, node, channel, {visible});
}

ContrastCache::Entry& ContrastCache::entry(Evaluator& evaluator, const NodePtr& node, const Region& region) {
    const auto known = std::ranges::find_if(
        entries_, [&](const Entry& other) { return other.key == node->imageKey && other.region == region; });
    if (known != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, known);
    } else {
        entries_.push_front({node->imageKey, region,
                             std::make_shared<Histogram>(histogramOf(*evaluator.lazyImage(node), region))});
        if (entries_.size() > maxEntries) entries_.pop_back();
    }
    return entries_.front();
}

Range ContrastCache::limitsOver(Evaluator& evaluator, const NodePtr& node, int channel,
                                const std::vector<Region>& planes) {
    const Interval channels = isColor(node->info, channel) ? Interval{0, 3} : Interval::at(channel);
    // A blank plane has a say only if all are blank.
    std::optional<Range> limits;
    Range blankLimits{0, 1};
    for (const Region& plane : planes) {
        for (int each = channels.begin; each < channels.end; ++each) {
            Entry& found = entry(evaluator, node, plane.with(&Region::channels, Interval::at(each)));
            if (found.histogram->counts.empty()) continue;
            if (!found.limits)
                found.limits = contrastLimits(*evaluator.lazyImage(node), found.region, *found.histogram);
            const Range own = *found.limits;
            if (found.histogram->extent.min == found.histogram->extent.max) {
                blankLimits = {std::min(blankLimits.min, own.min), std::max(blankLimits.max, own.max)};
            } else {
                limits = limits ? Range{std::min(limits->min, own.min), std::max(limits->max, own.max)} : own;
            }
        }
    }
    return limits.value_or(blankLimits);
}

}  // namespace reticle
