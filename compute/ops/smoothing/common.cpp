#include "compute/ops/smoothing/common.hpp"

#include <numeric>

#include "compute/ops/histogram/counting.hpp"

namespace reticle {
namespace {

constexpr Interval colourChannels{0, 3};

/// A few planes from all over the image, so that a preview does not wait for a whole stack.
std::vector<Region> typicalPlanes(const ImageInfo& info) {
    const Region all = info.region().with(&Region::channels, Interval::at(0));
    const std::int64_t count = std::min<std::int64_t>(all.planeCount(), 7);
    std::vector<Region> planes(count);
    for (std::int64_t i = 0; i < count; ++i) {
        planes[i] = all.with(all.plane((2 * i + 1) * all.planeCount() / (2 * count)))
                        .with(&Region::channels, info.dataChannels());
    }
    return planes;
}

/// The spread of the samples without the darkest and brightest thousandth, which hot pixels would decide.
double spreadOf(const LazyImage& image, const Region& region) {
    const std::optional<Range> range = sampleRange(image, region);
    if (!range || range->min == range->max) return 0;
    const Binning binning{4096, *range};
    std::vector<std::int64_t> counts = countSamples(image, region, binning);
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    const std::int64_t tail = counts.back() / 1000;
    const auto first = static_cast<int>(std::ranges::upper_bound(counts, tail) - counts.begin());
    const auto last =
        static_cast<int>(std::ranges::lower_bound(counts, counts.back() - tail) - counts.begin());
    return first == last ? range->max - range->min : binning.edge(last + 1) - binning.edge(first);
}

}  // namespace

EdgePreservingFilter::EdgePreservingFilter(const Arguments& arguments, const ImageInfo& input,
                                           std::string rangeName)
    : Stage(input.asIntensity(input.type), Role::filter),
      rangeName_(std::move(rangeName)),
      range_(arguments.numberUnlessAuto(rangeName_)) {}

void EdgePreservingFilter::prepare(LazyInputs inputs) {
    if (range_) return;
    double spread = 0;
    for (const Region& plane : typicalPlanes(info()))
        spread = std::max(spread, spreadOf(*inputs.front(), plane));
    range_ = spread / 10;
    reportAutoValue(rangeName_, *range_);
}

Region EdgePreservingFilter::computedRegion(const Region& wanted) const {
    if (!info().roles.rgb || wanted.channels.begin >= colourChannels.end) return wanted;
    return wanted.with(&Region::channels, {0, std::max(wanted.channels.end, colourChannels.end)});
}

void EdgePreservingFilter::compute(Device& device, std::span<const DeviceImage> inputs,
                                   const DeviceImage& output) {
    Region rest = output.region();
    if (info().roles.rgb && rest.channels.contains(colourChannels)) {
        filter(device, inputs.front(), output.view(rest.with(&Region::channels, colourChannels)), 3);
        rest.channels.begin = colourChannels.end;
    }
    if (!rest.isEmpty()) filter(device, inputs.front(), output.view(rest), 1);
}

Parameter similarityParameter(std::string name, const std::string& help) {
    return {.name = std::move(name),
            .type = ParameterType::level,
            .defaultValue = Auto{},
            .help = help + " auto takes a tenth of the spread of the image's values.",
            .range = {.min = 0}};
}

}  // namespace reticle
