#include "compute/kernels/launching.hpp"
#include "compute/ops/median/rank_filter.hpp"

namespace reticle {

void filterBySliding(Device& device, const RankFilter& filter, const DeviceImage& input,
                     const DeviceImage& output) {
    const std::vector<Run> runs = filter.footprint.runs();
    const auto cells = static_cast<int>(filter.footprint.count());
    std::vector<int> ranks(cells + 1, filter.rankAmong(cells));
    for (int count = 1; count < cells; ++count) ranks[count] = filter.rankAmong(count);
    const Buffer runTable = device.upload(runs);
    const Buffer rankTable = device.upload(ranks);
    const KernelSpec spec{.file = "ops/median/sliding.cl",
                          .entry = "bisect",
                          .group = stripGroup(device),
                          .type = input.type()};
    forEachLaunch(device, output.region(), 50.0 * cells, [&](const Region& part) {
        device.launch(spec, stripItems(output.view(part), 1, 1), input.view(part), output.view(part),
                      runTable, static_cast<int>(runs.size()), rankTable);
    });
}

}  // namespace reticle
