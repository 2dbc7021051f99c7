#pragma once

#include "compute/device/device_layer.hpp"
#include "compute/kernels/footprint.hpp"

namespace reticle {

/// The twin of Quadric in window_members.cl.
struct Quadric {
    std::int32_t x, y, z, limit;
};

/// How window_members.cl tells whether a place lies in a window.
struct Membership {
    /// Fastest first.
    enum class Test { box, disk, ellipsoid, rowTable };

    Test test = Test::box;
    Quadric quadric{};
};

/// The fastest test that gives exactly the footprint's cells, for windows centred anywhere in such a tile.
Membership membershipOf(const Footprint& footprint, Extent tile);

/// The table that row_width() reads.
std::vector<std::int32_t> rowWidthsOf(const Footprint& footprint);

}  // namespace reticle
