#include "compute/ops/threshold/levels.hpp"

#include "compute/ops/histogram/counting.hpp"

namespace reticle {
namespace {

/// The counts and sums of the bins before each edge, with values counted in bins.
struct RunningMoments {
    explicit RunningMoments(const std::vector<std::int64_t>& bins)
        : counts(bins.size() + 1), sums(bins.size() + 1) {
        for (std::size_t bin = 0; bin < bins.size(); ++bin) {
            counts[bin + 1] = counts[bin] + static_cast<double>(bins[bin]);
            sums[bin + 1] = sums[bin] + static_cast<double>(bins[bin]) * static_cast<double>(bin);
        }
    }

    double meanBefore(std::size_t edge) const { return sums[edge] / counts[edge]; }
    double meanFrom(std::size_t edge) const {
        return (sums.back() - sums[edge]) / (counts.back() - counts[edge]);
    }

    std::vector<double> counts;
    std::vector<double> sums;
};

/// The first bin above `level`, but with a bin on either side.
std::size_t edgeAt(const Distribution& distribution, double level) {
    // A level that is a bin's own value must not come to lie just before it.
    const double bin = std::floor((level - distribution.first) / distribution.step + 1e-6);
    return static_cast<std::size_t>(
        std::clamp(bin + 1, 1.0, static_cast<double>(distribution.counts.size()) - 1));
}

Distribution ofValues(std::span<const std::int64_t> counts, double first) {
    while (!counts.empty() && counts.back() == 0) counts = counts.first(counts.size() - 1);
    for (; !counts.empty() && counts.front() == 0; ++first) counts = counts.subspan(1);
    return {{counts.begin(), counts.end()}, first, 1, first, true};
}

Distribution ofWideSamples(const Selection& selection, Range range, int bins) {
    const SampleType type = selection.image.info().type;
    const auto count = [&](const Binning& binning) {
        return countSamples(selection, BinRule(selection.image.device(), type, binning));
    };
    const double span = range.max - range.min;
    if (!isFloat(type) && span < 1 << 16 && std::abs(range.min) < 0x1p52)
        return ofValues(count({static_cast<int>(span) + 1, {range.min, range.max + 1}, false}), range.min);

    // Where edges round to one sample, the first bins stay empty.
    const Binning binning = Binning::over(range, span > 0 ? bins : 1);
    Distribution used = ofValues(count(binning), 0);
    const double step = (binning.range.max / 2 - binning.range.min / 2) / binning.bins * 2;
    return {std::move(used.counts), binning.edge(static_cast<int>(used.first)) + step / 2, step, range.min};
}

}  // namespace

void forEachDistribution(const Selection& selection, int bins,
                         const std::function<void(const Distribution&)>& visit) {
    const SampleType type = selection.image.info().type;
    if (bytesPerSample(type) > 2) {
        const std::vector<std::optional<Range>> ranges = sampleRanges(selection);
        for (int result = 0; result < std::ssize(ranges); ++result)
            visit(ranges[result] ? ofWideSamples(selection.part(result), *ranges[result], bins)
                                 : Distribution{});
        return;
    }
    // Planes share their bins and so their launches. Counting all values of a byte costs less than a range.
    Selection run = selection;
    run.perPlane = false;
    const Binning values = Binning::forData(
        type, type == SampleType::u8 ? Range{0, 255} : sampleRanges(run).front().value_or(Range{0, 0}));
    const BinRule rule(selection.image.device(), type, values);
    run.perPlane = selection.perPlane;
    forEachRunOfPlanes(selection.region, selection.perPlane ? values.bins : 0, [&](const Region& planes) {
        run.region = planes;
        const std::vector<std::int64_t> counts = countSamples(run, rule);
        for (std::size_t first = 0; first < counts.size(); first += values.bins)
            visit(ofValues(std::span(counts).subspan(first, values.bins), values.range.min));
    });
}

Moments momentsOf(const Distribution& distribution, std::size_t begin, std::size_t end) {
    double count = 0;
    double sum = 0;
    for (std::size_t bin = begin; bin < end; ++bin) {
        count += static_cast<double>(distribution.counts[bin]);
        sum += static_cast<double>(distribution.counts[bin]) * static_cast<double>(bin);
    }
    const double mean = sum / count;
    double squares = 0;
    for (std::size_t bin = begin; bin < end; ++bin) {
        const double distance = static_cast<double>(bin) - mean;
        squares += static_cast<double>(distribution.counts[bin]) * distance * distance;
    }
    return {count, distribution.first + mean * distribution.step,
            squares / count * distribution.step * distribution.step};
}

double otsuLevel(const Distribution& distribution) {
    const RunningMoments running(distribution.counts);
    std::size_t best = 1;
    double greatest = 0;
    for (std::size_t edge = 1; edge < distribution.counts.size(); ++edge) {
        if (distribution.counts[edge - 1] == 0) continue;
        const double gap = running.meanFrom(edge) - running.meanBefore(edge);
        const double between =
            running.counts[edge] * (running.counts.back() - running.counts[edge]) * gap * gap;
        if (between > greatest) {
            greatest = between;
            best = edge;
        }
    }
    return distribution.valueOf(best - 1);
}

double liLevel(const Distribution& distribution) {
    // Logarithms are taken of the distance from the least sample, which the first bin stands for.
    const RunningMoments running(distribution.counts);
    const double offset = (distribution.first - distribution.least) / distribution.step;
    const double tolerance = distribution.isDiscrete ? 0.5 : 0.01;
    constexpr int mostSteps = 1000;

    double level = running.meanFrom(0) + offset;
    for (int step = 0; step < mostSteps; ++step) {
        const std::size_t edge = edgeAt(distribution, distribution.least + level * distribution.step);
        if (running.sums[edge] == 0) break;
        const double background =
            running.meanBefore(edge) + offset * (1 - running.counts[1] / running.counts[edge]);
        const double objects = running.meanFrom(edge) + offset;
        const double previous = level;
        level = (objects - background) / (std::log(objects) - std::log(background));
        if (std::abs(level - previous) <= tolerance) break;
    }
    return distribution.least + level * distribution.step;
}

double triangleLevel(const Distribution& distribution) {
    const std::vector<std::int64_t>& counts = distribution.counts;
    const std::int64_t last = std::ssize(counts) - 1;
    const std::int64_t peak = std::ranges::max_element(counts) - counts.begin();
    const bool tailIsAbove = peak < last - peak;
    const std::int64_t length = tailIsAbove ? last - peak : peak;

    // The bin that lies furthest below the line from the end of the longer tail to the peak.
    std::int64_t best = 0;
    std::int64_t deepest = std::numeric_limits<std::int64_t>::min();
    for (std::int64_t along = 0; along < length; ++along) {
        const std::int64_t bin = tailIsAbove ? last - along : along;
        const std::int64_t depth = counts[peak] * along - length * counts[bin];
        if (depth > deepest) {
            deepest = depth;
            best = bin;
        }
    }
    return distribution.valueOf(best);
}

double contrastAt(const Distribution& distribution, double level, bool objectsAreDark) {
    const std::size_t edge = edgeAt(distribution, level);
    Moments background = momentsOf(distribution, 0, edge);
    Moments objects = momentsOf(distribution, edge, distribution.counts.size());
    if (objectsAreDark) std::swap(background, objects);

    // A background that is only a tail of the noise would understate it. Rounding to a bin is noise too.
    const Moments& noise = 2 * background.count >= objects.count ? background : objects;
    const double rounding = distribution.step * distribution.step / 12;
    return std::abs(objects.mean - background.mean) / std::sqrt(std::max(noise.variance, rounding));
}

}  // namespace reticle
