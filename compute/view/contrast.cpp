#include "compute/view/contrast.hpp"

#include <numeric>

namespace reticle {
namespace {

/// The bins that are left once the given numbers of samples are dropped from either end.
Interval binsWithout(const std::vector<std::int64_t>& counts, std::int64_t& darkest,
                     std::int64_t& brightest) {
    Interval bins{0, static_cast<int>(counts.size())};
    while (bins.size() > 1 && counts[bins.begin] <= darkest) darkest -= counts[bins.begin++];
    while (bins.size() > 1 && counts[bins.end - 1] <= brightest) brightest -= counts[--bins.end];
    return bins;
}

}  // namespace

Histogram histogramOf(const LazyImage& image, const Region& region) {
    const std::optional<Range> extent = sampleRange(image, region);
    if (!extent) return {};
    const Binning binning = Binning::forData(image.info().type, *extent);
    return {*extent, binning, countSamples(image, region, binning)};
}

Range contrastLimits(const LazyImage& image, const Region& region, const Histogram& histogram) {
    const auto [least, greatest] = histogram.extent;
    if (least == greatest) return {std::min(least, 0.0), least == 0 ? 1 : std::max(least, 0.0)};

    std::int64_t darkest = std::reduce(histogram.counts.begin(), histogram.counts.end()) / 1000;
    std::int64_t brightest = darkest;
    Binning binning = histogram.binning;
    Interval bins = binsWithout(histogram.counts, darkest, brightest);
    if (bytesPerSample(image.info().type) <= 2) {
        return bins.size() > 1 ? Range{least + bins.begin, least + bins.end - 1} : histogram.extent;
    }

    // Outliers can squeeze the picture into a few bins, which are then counted again more finely.
    constexpr int enoughBins = 32;
    const auto band = [&] { return Range{binning.edge(bins.begin), binning.edge(bins.end)}; };
    for (int round = 0; round < 3 && bins.size() < enoughBins && band().min < band().max; ++round) {
        binning = {4096, band()};
        bins = binsWithout(countSamples(image, region, binning), darkest, brightest);
    }
    return bins.size() > 1 ? band() : histogram.extent;
}

std::vector<Region> representativePlanes(const Shape& shape, int channel) {
    const Region stack = shape.region().with(&Region::channels, Interval::at(channel));
    const std::int64_t affordable = (8 << 20) / (std::int64_t{shape.width} * shape.height);
    const std::int64_t count = std::min(stack.planeCount(), std::clamp<std::int64_t>(affordable | 1, 3, 9));
    std::vector<Region> planes;
    planes.reserve(count);
    for (std::int64_t i = 0; i < count; ++i) {
        // Slices and frames each advance through their own range, so that no slice is sampled alone.
        const auto spread = [&](int size) { return static_cast<int>((2 * i + 1) * size / (2 * count)); };
        planes.push_back(stack.with(PlaneIndex{channel, spread(shape.slices), spread(shape.frames)}));
    }
    return planes;
}

}  // namespace reticle
