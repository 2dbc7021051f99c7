#include "compute/ops/histogram/counting.hpp"

#include <bit>

#include "compute/base/arithmetic.hpp"
#include "compute/image/tiling.hpp"

namespace reticle {
namespace {

/// How a group's counters are laid out in local memory.
struct Counters {
    int scratchBytes;
    int windows;
    int windowSize;
    int copies;
};

/// The twin of Shares in count.cl.
struct Shares {
    std::int32_t windows, windowSize, copies;
    std::int32_t firstResult, firstRow;
    std::int32_t cellsAcross, cellsDown, imageWidth, imageHeight;
};

std::size_t countOfBins(const Selection& selection, const BinRule& rule) {
    return static_cast<std::size_t>(selection.resultCount()) * selection.cellCount() * rule.bins();
}

Counters countersFor(const Device& device, SampleType type, int bins) {
    // A GPU has a copy for each bank, and keeps the rest of its on-chip memory as a cache for the loads.
    const bool countsValues = bytesPerSample(type) == 1;
    const int mostCopies = device.isGpuShaped() ? 32 : 4;
    const int wanted = (countsValues           ? 256 * mostCopies
                        : device.isGpuShaped() ? 1 << 15
                                               : 1 << 16) +
                       mostCopies;
    // OpenCL drivers keep a few bytes for themselves.
    const int capacity = std::min(wanted, device.limits().localMemoryBytes / 4 - 64);
    const int slots = countsValues ? 256 : bins;
    // Each window has a spare counter.
    const int windows = divideUp(slots, capacity - 1);
    const int windowSize = divideUp(slots, windows);
    const int copies = static_cast<int>(std::bit_floor<unsigned>(capacity / (windowSize + 1)));
    return {4 * capacity, windows, windowSize, std::min(copies, mostCopies)};
}

}  // namespace

std::optional<Range> sampleRange(const LazyImage& image, const Region& region) {
    return sampleRanges({image, region}).front();
}

std::vector<std::optional<Range>> sampleRanges(const Selection& selection) {
    Device& device = selection.image.device();
    const KernelSpec spec = walkKernel(selection, "ops/histogram/range.cl", "find_range");
    std::vector<std::optional<Range>> ranges(selection.resultCount());
    forEachWalk(selection, spec, 1, [&](Walk& walk) {
        const std::vector<double> extremes = walk.pairsOfGroups(device, spec, spec.type);
        for (int partial = 0; partial < walk.results * walk.groups; ++partial) {
            const Range found{extremes[2 * partial], extremes[2 * partial + 1]};
            if (found.min > found.max) continue;
            std::optional<Range>& range = ranges[walk.firstResult + partial / walk.groups];
            range = range ? Range{std::min(range->min, found.min), std::max(range->max, found.max)} : found;
        }
    });
    return ranges;
}

std::vector<std::int64_t> countSamples(const LazyImage& image, const Region& region, const Binning& binning) {
    return image.device().download<std::int64_t>(countOnDevice(image, region, binning), binning.bins);
}

std::vector<std::int64_t> countSamples(const Selection& selection, const BinRule& rule) {
    return selection.image.device().download<std::int64_t>(countOnDevice(selection, rule),
                                                           countOfBins(selection, rule));
}

void forEachRunOfPlanes(const Region& planes, std::int64_t binsPerPlane,
                        const std::function<void(const Region&)>& visit) {
    const auto fits = [&](const Region& run) { return run.planeCount() * binsPerPlane <= 1 << 22; };
    forEachPiece(planes, {planes.x.end, planes.y.end}, fits, visit);
}

Buffer countOnDevice(const LazyImage& image, const Region& region, const Binning& binning) {
    return countOnDevice({image, region}, BinRule(image.device(), image.info().type, binning));
}

Buffer countOnDevice(const Selection& selection, const BinRule& rule) {
    Device& device = selection.image.device();
    KernelSpec spec = walkKernel(selection, "ops/histogram/count.cl", "count_samples");
    const Counters counters = countersFor(device, spec.type, rule.bins());
    spec.scratchBytes = counters.scratchBytes;
    spec.defines.insert(spec.defines.end(),
                        {rule.define(), {"COPIES_ON_CPU", device.isGpuShaped() ? 0 : counters.copies}});

    Buffer totals = device.allocateZeroed(sizeof(std::int64_t) * countOfBins(selection, rule));
    const Shape& shape = selection.image.info().shape;
    forEachWalk(selection, spec, counters.windows, [&](Walk& walk) {
        rule.addTo(walk.arguments);
        walk.arguments.add(totals);
        // CUDA's limit on a grid's height.
        constexpr int mostRows = 65535;
        const int rows = counters.windows * selection.cellCount();
        for (int row = 0; row < rows; row += mostRows) {
            Walk rowsOfWalk = walk;
            rowsOfWalk.arguments.add(Shares{counters.windows, counters.windowSize, counters.copies,
                                            walk.firstResult, row, selection.cells.x, selection.cells.y,
                                            shape.width, shape.height});
            rowsOfWalk.launch(device, spec, std::min(rows - row, mostRows));
        }
    });
    return totals;
}

}  // namespace reticle
