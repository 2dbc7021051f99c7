#pragma once

#include "compute/device/device.hpp"
#include "compute/kernels/footprint.hpp"

namespace reticle {

/// Picks the sample of one rank from each window.
struct RankFilter {
    Footprint footprint;
    double percentile = 50;
    /// Windows may then hold fewer samples than the footprint has cells.
    bool skipsNaN = false;

    /// Counts from 0.
    int rankAmong(std::int64_t samples) const {
        return static_cast<int>(static_cast<double>(samples - 1) * percentile / 100);
    }

    /// For kernels: rankAmong() for every count that a window can have, or nothing if all windows are full.
    Buffer uploadRanks(Device& device) const {
        if (!skipsNaN) return {};
        std::vector<std::int32_t> ranks(footprint.count() + 1);
        for (int samples = 1; samples < std::ssize(ranks); ++samples) ranks[samples] = rankAmong(samples);
        return device.upload(ranks);
    }
};

// Each method takes an input that can be read a halo outside the output's region. All but the last do nothing
// and return false if they do not suit the filter, or if their kernel is still being built.

/// For small windows without NaN. Each window is a kernel of its own.
bool tryNetwork(Device& device, const RankFilter& filter, const DeviceImage& input,
                const DeviceImage& output);

/// For GPUs and windows of up to about 1,500 cells, at a cost that does not depend on the content.
bool tryBitPlanes(Device& device, const RankFilter& filter, const DeviceImage& input,
                  const DeviceImage& output);

/// For CPUs and boxes of u8, at a cost that hardly depends on the box's width and height.
bool tryHistograms(Device& device, const RankFilter& filter, const DeviceImage& input,
                   const DeviceImage& output);

/// For any window, at a cost that grows with its cross-section.
void filterBySliding(Device& device, const RankFilter& filter, const DeviceImage& input,
                     const DeviceImage& output);

}  // namespace reticle
