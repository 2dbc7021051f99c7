#include <bit>

#include "compute/kernels/launching.hpp"
#include "compute/ops/median/rank_filter.hpp"
#include "compute/ops/median/window_members.hpp"

namespace reticle {
namespace {

/// The twins of Window in window_members.cl, and of Tiling and Edges in sliding.cl.
struct SlidingWindow {
    std::int32_t radiusX, radiusY, radiusZ, columns, rank;
    Quadric quadric;
};
struct Tiling {
    std::int32_t width, height, slices, pitch, sliceStride, capacity;
};
struct Edges {
    std::int32_t leaving, entering;
};

std::vector<Edges> edgesOf(const Footprint& footprint, const Tiling& tiling) {
    const Halo halo = footprint.halo();
    std::vector<Edges> edges;
    for (int z = -halo.z; z <= halo.z; ++z) {
        int reach = 0;
        for (int x = -footprint.halfWidth(0, z); x <= footprint.halfWidth(0, z); ++x) {
            while (footprint.halfWidth(reach + 1, z) >= std::abs(x)) ++reach;
            while (footprint.halfWidth(reach, z) < std::abs(x)) --reach;
            const int middle = z * tiling.sliceStride + x;
            edges.push_back({middle - (reach + 1) * tiling.pitch, middle + reach * tiling.pitch});
        }
    }
    return edges;
}

int tileCount(const Region& region, Extent tile) {
    return divideUp(region.x.size(), tile.x) * divideUp(region.y.size(), tile.y) *
           divideUp(region.slices.size(), tile.z) * region.channels.size() * region.frames.size();
}

/// Larger tiles sort fewer samples twice, but put more strangers between a window's samples in the order.
/// About the window's own size is best. With its halo, a tile must fit a place: 1024×1024×512.
Extent tileFor(const Device& device, Halo halo, const Region& region, int groupSize) {
    const bool isFlat = halo.z == 0;
    const int slices = isFlat ? 1 : std::min({std::max(halo.z, 8), region.slices.size(), 512 - 2 * halo.z});
    const int columnStep = std::max(groupSize / static_cast<int>(std::bit_floor<unsigned>(slices)), 32);
    Extent tile{roundUp(std::max(halo.x, isFlat && halo.x > 8 ? 64 : 32), columnStep),
                std::clamp(2 * halo.y, isFlat ? std::min(4 * halo.y + 8, 48) : 16, 256), slices};

    // A tile is the least that a launch can do, and small images must still occupy the whole device.
    constexpr int maxEdgeCellsPerColumn = 1 << 19;
    const auto isTooHigh = [&] {
        return tile.y * (2 * halo.x + 1) * (2 * halo.z + 1) > maxEdgeCellsPerColumn ||
               tileCount(region, tile) < 2 * device.limits().computeUnits;
    };
    while (tile.y > 8 && isTooHigh()) tile.y = divideUp(tile.y, 2);
    return {std::min(tile.x, region.x.size()), std::min(tile.y, region.y.size()), tile.z};
}

Tiling tilingOf(Extent tile, Halo halo) {
    const int pitch = tile.x + 2 * halo.x;
    const int sliceStride = pitch * (tile.y + 2 * halo.y);
    // Vectors and the last block may reach past the last sample.
    const int capacity = roundUp(sliceStride * (tile.z + 2 * halo.z) + 32, 64);
    return {tile.x, tile.y, tile.z, pitch, sliceStride, capacity};
}

/// How many tiles are worked on at once: enough to occupy the device, if a small part of its memory holds
/// them.
int groupsFor(const DeviceLimits& limits, int groupSize, int tiles, std::size_t bytesPerGroup) {
    const int perUnit = limits.shape == DeviceKind::gpu ? 768 / groupSize : 4;
    const std::size_t affordable =
        std::min(limits.memoryBytes / 16, limits.maxAllocationBytes) / bytesPerGroup;
    return static_cast<int>(
        std::clamp<std::size_t>(affordable, 1, std::min(perUnit * limits.computeUnits, tiles)));
}

}  // namespace

void filterBySliding(Device& device, const RankFilter& filter, const DeviceImage& input,
                     const DeviceImage& output) {
    const bool isGpu = device.isGpuShaped();
    const Footprint& footprint = filter.footprint;
    const Halo halo = footprint.halo();
    const int groupSize = isGpu ? std::min(halo.x > 64 ? 256 : 128, device.limits().maxGroupSize) : 1;
    const Extent tile = tileFor(device, halo, output.region(), groupSize);
    const Tiling tiling = tilingOf(tile, halo);
    const std::vector<Edges> edges = edgesOf(footprint, tiling);
    const Membership membership = membershipOf(footprint, tile);
    const SlidingWindow window{halo.x,
                               halo.y,
                               halo.z,
                               static_cast<int>(edges.size()),
                               filter.rankAmong(footprint.count()),
                               membership.quadric};

    const bool fitsShorts =
        std::max(tiling.capacity / 32, window.columns) < std::numeric_limits<std::int16_t>::max();
    const SampleType blockType = fitsShorts ? SampleType::i16 : SampleType::i32;
    const KernelSpec spec{.file = "ops/median/sliding.cl",
                          .entry = "select_by_sliding",
                          .group = {groupSize},
                          .type = input.type(),
                          .lanes = isGpu ? 1 : lanesFor(device, bytesPerSample(blockType)),
                          .defines = {{"BLOCK_TYPE", nameOf(blockType)},
                                      {"MEMBERSHIP", static_cast<int>(membership.test)},
                                      {"PLACE_LANES", lanesFor(device, sizeof(std::uint32_t))},
                                      {"ROW_ITEMS", std::min(groupSize, 32)}}};

    const std::size_t capacity = tiling.capacity;
    const std::size_t entryBytes = bytesPerSample(input.type()) == 8 ? 16 : 8;
    const int groups =
        groupsFor(device.limits(), groupSize, tileCount(output.region(), tile), 2 * capacity * entryBytes);
    const Buffer entries = device.allocate(2 * capacity * entryBytes * groups);
    const Buffer blocks = device.allocate(capacity * bytesPerSample(blockType) * groups);
    const Buffer edgeTable = device.upload(edges);
    const Buffer widths = device.upload(rowWidthsOf(footprint));
    const Buffer ranks = filter.uploadRanks(device);

    const double cost =
        (isGpu ? 1000 + 10.0 * window.columns : 400 + 3.0 * window.columns) * (halo.z > 0 ? 3 : 1);
    const auto launch = [&](const Region& part) {
        // Equal shares, or the last turn would leave most of the device idle.
        const int tiles = tileCount(part, tile);
        const int turns = divideUp(tiles, groups);
        device.launch(spec, {divideUp(tiles, turns) * groupSize}, input.view(part), output.view(part), window,
                      tiling, edgeTable, widths, ranks, entries, blocks);
    };
    forEachLaunch(device, output.region(), cost, launch, tile.y);
}

}  // namespace reticle
