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
};

// Each method takes an input that can be read a halo outside the output's region.

/// For small windows without NaN. Each window is a kernel of its own.
bool suitsNetwork(const RankFilter& filter);
void filterByNetwork(Device& device, const RankFilter& filter, const DeviceImage& input,
                     const DeviceImage& output);

/// For any window.
void filterBySliding(Device& device, const RankFilter& filter, const DeviceImage& input,
                     const DeviceImage& output);

}  // namespace reticle
