#pragma once

#include <functional>

#include "compute/image/region.hpp"

namespace reticle {

/// How a region may be cut: only at multiples of these from the image's origin, and between channels or not.
struct Grain {
    int columns = 1;
    int rows = 1;
    bool keepsChannelsTogether = false;
};

/// Halves `region` until `fits` accepts each piece or it cannot be cut further, and visits the pieces in
/// storage order. Frames are cut first, then slices, channels, rows and at last columns.
void forEachPiece(const Region& region, Grain grain, const std::function<bool(const Region&)>& fits,
                  const std::function<void(const Region&)>& visit);

}  // namespace reticle
