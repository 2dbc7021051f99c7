#include "compute/kernels/launching.hpp"
#include "compute/ops/median/rank_filter.hpp"

namespace reticle {
namespace {

/// The twin of Window in histograms.cl.
struct BoxWindow {
    std::int32_t radiusX, radiusY, radiusZ, rank;
};

/// The kernel counts a column in bytes, and a window in i16 from the rank.
bool countsFit(const RankFilter& filter) {
    const Halo halo = filter.footprint.halo();
    const std::int64_t cells = filter.footprint.count();
    const std::int64_t rank = filter.rankAmong(cells);
    return (2 * halo.y + 1) * (2 * halo.z + 1) <= std::numeric_limits<std::uint8_t>::max() &&
           std::max(rank, cells - rank) <= std::numeric_limits<std::int16_t>::max();
}

}  // namespace

bool tryHistograms(Device& device, const RankFilter& filter, const DeviceImage& input,
                   const DeviceImage& output) {
    if (device.isGpuShaped() || input.type() != SampleType::u8 ||
        filter.footprint.form != Footprint::Form::box || !countsFit(filter))
        return false;

    const int tileWidth = 256;
    const Halo halo = filter.footprint.halo();
    const BoxWindow window{halo.x, halo.y, halo.z, filter.rankAmong(filter.footprint.count())};
    const KernelSpec spec{.file = "ops/median/histograms.cl",
                          .entry = "select_by_histograms",
                          .group = {1},
                          .lanes = lanesFor(device, 1),
                          .defines = {{"TILE_WIDTH", tileWidth}}};
    if (!device.isReady(spec)) return false;

    // Each tile first fills its histograms from a window's height of rows.
    const int rows = std::max(8 * halo.y, 64);
    forEachLaunch(
        device, output.region(), 100 + 80 * halo.z,
        [&](const Region& part) {
            device.launch(spec, stripItems(output.view(part), tileWidth, rows), input.view(part),
                          output.view(part), window, rows);
        },
        rows);
    return true;
}

}  // namespace reticle
