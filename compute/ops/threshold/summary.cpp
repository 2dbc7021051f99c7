#include "compute/ops/threshold/summary.hpp"

#include <numeric>

#include "compute/kernels/pixels.hpp"
#include "compute/ops/histogram/counting.hpp"
#include "compute/ops/threshold/levels.hpp"

namespace reticle {
namespace {

/// The bin that holds a rank, counted from 0. `rank` becomes the rank within that bin.
std::size_t binOfRank(const std::vector<std::int64_t>& counts, std::int64_t& rank) {
    std::size_t bin = 0;
    for (; rank >= counts[bin]; ++bin) rank -= counts[bin];
    return bin;
}

template <class SampleOfRank>
double medianOf(std::int64_t count, const SampleOfRank& sampleOfRank) {
    return std::midpoint(sampleOfRank((count - 1) / 2), sampleOfRank(count / 2));
}

/// Finds samples of a wide type by rank, with a histogram for each digit of their keys.
class RankFinder {
public:
    explicit RankFinder(const Selection& selection)
        : selection_(selection), type_(selection.image.info().type), keyBits_(8 * bytesPerSample(type_)) {}

    std::int64_t count() {
        const std::vector<std::int64_t>& counts = digitsAfter(0, keyBits_);
        return std::reduce(counts.begin(), counts.end());
    }

    double sampleOfRank(std::int64_t rank) {
        std::uint64_t key = 0;
        for (int unknownBits = keyBits_; unknownBits > 0; unknownBits = shiftFor(unknownBits))
            key += std::uint64_t{binOfRank(digitsAfter(key, unknownBits), rank)} << shiftFor(unknownBits);
        return sampleOfKey(type_, key);
    }

private:
    static int shiftFor(int unknownBits) {
        constexpr int digitBits = 13;
        return std::max(unknownBits - digitBits, 0);
    }

    const std::vector<std::int64_t>& digitsAfter(std::uint64_t prefix, int unknownBits) {
        std::vector<std::int64_t>& counts = histograms_[{prefix, unknownBits}];
        if (counts.empty()) {
            const int shift = shiftFor(unknownBits);
            counts = countSamples(selection_, BinRule(selection_.image.device(), type_, prefix, shift,
                                                      1 << (unknownBits - shift)));
        }
        return counts;
    }

    const Selection& selection_;
    SampleType type_;
    int keyBits_;
    std::map<std::pair<std::uint64_t, int>, std::vector<std::int64_t>> histograms_;
};

/// The sums of the distances from `centre` and of their squares.
std::array<double, 2> momentsAround(const Selection& selection, double centre) {
    Device& device = selection.image.device();
    const KernelSpec spec = walkKernel(selection, "ops/threshold/moments.cl", "sum_moments");
    std::array<double, 2> sums{};
    forEachWalk(selection, spec, 1, [&](Walk& walk) {
        addSample(walk.arguments, widestType(device), centre);
        const std::vector<double> partials = walk.pairsOfGroups(device, spec, widestType(device));
        for (std::size_t index = 0; index < partials.size(); ++index) sums[index % 2] += partials[index];
    });
    return sums;
}

Summary summarizeWide(const Selection& selection) {
    RankFinder finder(selection);
    Summary summary{finder.count()};
    if (summary.count == 0) return summary;
    summary.median = medianOf(summary.count, [&](std::int64_t rank) { return finder.sampleOfRank(rank); });

    // The median is within a deviation of the mean, so little cancels below.
    double centre = std::isfinite(summary.median) ? summary.median : 0;
    if (!selection.image.device().limits().hasDoubles) centre = static_cast<float>(centre);
    const auto [sum, squares] = momentsAround(selection, centre);
    const double distance = sum / static_cast<double>(summary.count);
    summary.mean = centre + distance;
    summary.deviation =
        std::sqrt(std::max(squares / static_cast<double>(summary.count) - distance * distance, 0.0));

    const Range range = std::isfinite(sum)
                            ? *sampleRanges(selection).front()
                            : Range{finder.sampleOfRank(0), finder.sampleOfRank(summary.count - 1)};
    summary.min = range.min;
    summary.max = range.max;
    return summary;
}

Summary summarizeValues(const Distribution& values) {
    if (values.counts.empty()) return {};
    const Moments moments = momentsOf(values, 0, values.counts.size());
    const auto count = static_cast<std::int64_t>(moments.count);
    return {
        count,
        moments.mean,
        std::sqrt(moments.variance),
        values.first,
        values.valueOf(values.counts.size() - 1),
        medianOf(count, [&](std::int64_t rank) { return values.valueOf(binOfRank(values.counts, rank)); })};
}

}  // namespace

std::vector<Summary> summarize(const Selection& selection) {
    std::vector<Summary> summaries;
    if (bytesPerSample(selection.image.info().type) <= 2) {
        forEachDistribution(
            selection, 0, [&](const Distribution& values) { summaries.push_back(summarizeValues(values)); });
    } else {
        for (int result = 0; result < selection.resultCount(); ++result)
            summaries.push_back(summarizeWide(selection.part(result)));
    }
    return summaries;
}

}  // namespace reticle
