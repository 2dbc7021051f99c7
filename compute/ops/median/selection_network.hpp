#pragma once

#include <string>

#include "compute/kernels/footprint.hpp"

namespace reticle {

/// Straight-line code that finds the sample of `rank` in the windows of `rows` vertically adjacent pixels.
/// It is written in the macros of network.cl.
std::string selectionNetwork(const Footprint& footprint, int rank, int rows);

}  // namespace reticle
