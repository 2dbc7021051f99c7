#include <numeric>

#include "compute/kernels/launching.hpp"
#include "compute/ops/median/rank_filter.hpp"

namespace reticle {
namespace {

constexpr Extent group{128, 2};

/// The twin of Window in bit_planes.cl.
struct PlaneWindow {
    std::int32_t radiusX, radiusY, radiusZ, columnBytes, words, rank;
};

PlaneWindow windowOf(const RankFilter& filter) {
    const auto [x, y, z] = filter.footprint.halo();
    const int columnBytes = divideUp((2 * y + group.y) * (2 * z + 1), 8);
    const int latestStart = 4 - std::gcd(columnBytes, 4);
    const int words = divideUp(latestStart + (2 * x + 1) * columnBytes, 4);
    return {x, y, z, columnBytes, words, filter.rankAmong(filter.footprint.count())};
}

/// The largest window that one build of the kernel serves. Smaller builds leave room for more groups.
struct Capacity {
    int words;
    int columnBytes;

    int planeBytes() const { return group.x * columnBytes + 4 * words; }
    int localBytes() const { return 8 * planeBytes() + 64 * columnBytes; }
};

std::optional<Capacity> capacityFor(const PlaneWindow& window) {
    for (const Capacity capacity : {Capacity{16, 8}, Capacity{32, 12}, Capacity{48, 24}}) {
        if (window.words <= capacity.words && window.columnBytes <= capacity.columnBytes) return capacity;
    }
    return std::nullopt;
}

/// Word by word; within a word, by the group's row and then by the byte at which the window starts.
std::vector<std::uint32_t> masksOf(const Footprint& footprint, const PlaneWindow& window, int words) {
    constexpr int variants = 4 * group.y;
    std::vector<std::uint32_t> masks(words * variants);
    for (const Run& run : footprint.runs()) {
        for (int variant = 0; variant < variants; ++variant) {
            const int row = window.radiusY + run.y + variant / 4;
            const int inColumn = row * (2 * window.radiusZ + 1) + window.radiusZ + run.z;
            for (int x = run.x.begin; x < run.x.end; ++x) {
                const int bit = 8 * (variant % 4 + (window.radiusX + x) * window.columnBytes) + inColumn;
                masks[bit / 32 * variants + variant] |= 1U << bit % 32;
            }
        }
    }
    return masks;
}

}  // namespace

bool tryBitPlanes(Device& device, const RankFilter& filter, const DeviceImage& input,
                  const DeviceImage& output) {
    const PlaneWindow window = windowOf(filter);
    const std::optional<Capacity> capacity = capacityFor(window);
    if (!capacity || !device.isGpuShaped() || capacity->localBytes() > device.limits().localMemoryBytes ||
        group.x * group.y > device.limits().maxGroupSize)
        return false;

    const KernelSpec spec{.file = "ops/median/bit_planes.cl",
                          .entry = "select_by_bit_planes",
                          .group = group,
                          .type = input.type(),
                          .defines = {{"WORDS", capacity->words},
                                      {"MAX_COLUMN_BYTES", capacity->columnBytes},
                                      {"PLANE_BYTES", capacity->planeBytes()}}};
    if (!device.isReady(spec)) return false;

    const Buffer masks = device.upload(masksOf(filter.footprint, window, capacity->words));
    const Buffer ranks = filter.uploadRanks(device);
    const double cost = 50.0 * (window.words + 4) * bytesPerSample(input.type());
    forEachLaunch(device, output.region(), cost, [&](const Region& part) {
        device.launch(spec, stripItems(output.view(part), 1, 1), input.view(part), output.view(part), window,
                      masks, ranks);
    });
    return true;
}

}  // namespace reticle
