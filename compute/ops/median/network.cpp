#include "compute/kernels/launching.hpp"
#include "compute/ops/median/rank_filter.hpp"
#include "compute/ops/median/selection_network.hpp"

namespace reticle {
namespace {

/// Networks grow faster than their windows; beyond this the other methods win.
int maxCells(const Device& device, SampleType type) {
    return !device.isGpuShaped() && bytesPerSample(type) <= 2 ? 225 : 125;
}

/// Names the footprint by its rows, so that fractional radii with the same cells share a kernel.
std::string runsOf(const Footprint& footprint) {
    std::string text;
    for (const Run& run : footprint.runs()) text += concat('(', run.x.begin, ' ', run.y, ' ', run.z, ')');
    return text;
}

int lanesOf(const Device& device, int cells, int sampleBytes) {
    if (!device.isGpuShaped()) return lanesFor(device, sampleBytes);
    // Small windows wait for memory, so wide loads pay. Large ones wait for min and max, which only the
    // newest GPUs take of a pair in one instruction.
    const bool packsPairs = sampleBytes <= 2 && (cells <= 25 || device.limits().ptxArchitecture >= 90);
    return (cells <= 9 ? 4 : 1) * (packsPairs ? 2 : 1);
}

}  // namespace

bool tryNetwork(Device& device, const RankFilter& filter, const DeviceImage& input,
                const DeviceImage& output) {
    const auto cells = static_cast<int>(filter.footprint.count());
    if (filter.skipsNaN || cells > maxCells(device, input.type())) return false;

    const int rank = filter.rankAmong(cells);
    // More rows share more of their work, but need more registers and take longer to compile.
    const int rows = cells <= 49 ? 8 : 4;
    const KernelSpec spec{.file = "ops/median/network.cl",
                          .entry = "select_by_network",
                          .group = stripGroup(device),
                          .type = input.type(),
                          .lanes = lanesOf(device, cells, bytesPerSample(input.type())),
                          .defines = {{"ROWS", rows},
                                      {"RADIUS_Y", filter.footprint.halo().y},
                                      {"RUNS", runsOf(filter.footprint)},
                                      {"RANK", rank}},
                          .generate = [&] { return selectionNetwork(filter.footprint, rank, rows); }};
    if (!device.isReady(spec)) return false;

    forEachLaunch(device, output.region(), 3.0 * cells, [&](const Region& part) {
        device.launch(spec, stripItems(output.view(part), spec.lanes, rows), input.view(part),
                      output.view(part), 1, -1);
    });
    return true;
}

}  // namespace reticle
