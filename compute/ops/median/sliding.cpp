#include <bit>

#include "compute/kernels/launching.hpp"
#include "compute/ops/median/rank_filter.hpp"

namespace reticle {
namespace {

/// How window_members.cl tests a place, fastest first.
enum class Membership { box, disk, ball, rowTable };

/// The twins of Window in window_members.cl, and of Tiling and Edges in sliding.cl.
struct SlidingWindow {
    std::int32_t radiusX, radiusY, radiusZ, squaredRadius, columns, rank;
};
struct Tiling {
    std::int32_t width, height, slices, pitch, sliceStride, capacity;
};
struct Edges {
    std::int32_t leaving, entering;
};

/// What the fields of a place can hold.
constexpr Extent maxTileWithHalo{1024, 1024, 512};

/// For the rows of one quadrant and the empty ones just beyond it: the cells from the centre column on.
std::vector<std::int32_t> rowWidthsOf(const Footprint& footprint) {
    std::vector<std::int32_t> widths;
    for (int z = 0; z <= footprint.halo().z + 1; ++z) {
        for (int y = 0; y <= footprint.halo().y + 1; ++y) widths.push_back(footprint.halfWidth(y, z) + 1);
    }
    return widths;
}

int squaredRadiusOf(const Footprint& footprint) {
    int greatest = 0;
    for (const auto& [x, y, z] : footprint.runs())
        greatest = std::max(greatest, x.begin * x.begin + y * y + z * z);
    return greatest;
}

Membership membershipOf(const Footprint& footprint, int squaredRadius) {
    if (footprint.form == Footprint::Form::box) return Membership::box;
    const Halo halo = footprint.halo();
    // The tiles of a flat window have no other slices to tell apart.
    for (int z = 0; z <= (halo.z > 0 ? halo.z + 1 : 0); ++z) {
        for (int y = 0; y <= halo.y + 1; ++y) {
            const int x = footprint.halfWidth(y, z) + 1;
            if (x * x + y * y + z * z <= squaredRadius) return Membership::rowTable;
        }
    }
    return halo.z == 0 ? Membership::disk : Membership::ball;
}

std::vector<Edges> edgesOf(const Footprint& footprint, const Tiling& tiling) {
    const Halo halo = footprint.halo();
    std::vector<Edges> edges;
    for (int z = -halo.z; z <= halo.z; ++z) {
        for (int x = -footprint.halfWidth(0, z); x <= footprint.halfWidth(0, z); ++x) {
            int reach = halo.y;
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
/// About the window's own size is best.
Extent tileFor(const Device& device, Halo halo, const Region& region, int groupSize) {
    const bool isFlat = halo.z == 0;
    const int slices =
        isFlat ? 1 : std::min({std::max(halo.z, 4), region.slices.size(), maxTileWithHalo.z - 2 * halo.z});
    const int columnStep = std::max(groupSize / static_cast<int>(std::bit_floor<unsigned>(slices)), 32);
    Extent tile{roundUp(std::max(halo.x, isFlat ? 64 : 32), columnStep),
                std::max(2 * halo.y, isFlat ? 48 : 16), slices};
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

}  // namespace

void filterBySliding(Device& device, const RankFilter& filter, const DeviceImage& input,
                     const DeviceImage& output) {
    const DeviceLimits& limits = device.limits();
    const bool isGpu = device.isGpuShaped();
    const Footprint& footprint = filter.footprint;
    const Halo halo = footprint.halo();
    const int groupSize = isGpu ? std::min(128, limits.maxGroupSize) : 1;
    const Extent tile = tileFor(device, halo, output.region(), groupSize);
    const Tiling tiling = tilingOf(tile, halo);
    const std::vector<Edges> edges = edgesOf(footprint, tiling);
    const SlidingWindow window{halo.x,
                               halo.y,
                               halo.z,
                               squaredRadiusOf(footprint),
                               static_cast<int>(edges.size()),
                               filter.rankAmong(footprint.count())};

    const bool fitsShorts =
        std::max(tiling.capacity / 32, window.columns) < std::numeric_limits<std::int16_t>::max();
    const SampleType blockType = fitsShorts ? SampleType::i16 : SampleType::i32;
    const KernelSpec spec{
        .file = "ops/median/sliding.cl",
        .entry = "select_by_sliding",
        .group = {groupSize},
        .type = input.type(),
        .lanes = isGpu ? 1 : lanesFor(device, bytesPerSample(blockType)),
        .defines = {{"BLOCK_TYPE", nameOf(blockType)},
                    {"MEMBERSHIP", static_cast<int>(membershipOf(footprint, window.squaredRadius))},
                    {"PLACE_LANES", lanesFor(device, sizeof(std::uint32_t))},
                    {"ROW_ITEMS", std::min(groupSize, 32)}}};

    const std::size_t entryBytes =
        std::size_t{4} * tiling.capacity * std::max(bytesPerSample(input.type()), 4);
    const std::size_t affordable = std::min(limits.memoryBytes / 16, limits.maxAllocationBytes) / entryBytes;
    const int wanted = std::min(isGpu ? 8 : 4 * limits.computeUnits, tileCount(output.region(), tile));
    const int groups = static_cast<int>(std::clamp<std::size_t>(affordable, 1, wanted));
    const Buffer entries = device.allocate(groups * entryBytes);
    const Buffer blocks =
        device.allocate(std::size_t{1} * groups * tiling.capacity * bytesPerSample(blockType));
    const Buffer edgeTable = device.upload(edges);
    const Buffer widths = device.upload(rowWidthsOf(footprint));
    const Buffer ranks = filter.uploadRanks(device);

    const double cost = isGpu ? 1000 + 25.0 * window.columns : 400 + 3.0 * window.columns;
    forEachLaunch(
        device, output.region(), cost,
        [&](const Region& part) {
            // Equal turns, or the last would leave most of the device idle.
            const int tiles = tileCount(part, tile);
            device.launch(spec, {divideUp(tiles, divideUp(tiles, groups)) * groupSize}, input.view(part),
                          output.view(part), window, tiling, edgeTable, widths, ranks, entries, blocks);
        },
        tile.y);
}

}  // namespace reticle
