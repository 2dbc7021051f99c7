#pragma once

#include "tests/reference/voxels.hpp"

namespace reticle::test {

/// The voxels of one object, in raster order.
using Voxels = std::vector<Voxel>;

/// Of a 2D object: the outlines of its pieces, without those of their holes.
double perimeterOf(const Voxels& object, const Calibration& calibration);
double feretOf(const Voxels& object, const Calibration& calibration);
double solidityOf(const Voxels& object);

/// The variances along the principal axes, greatest first, and the angle of the first in the xy plane.
std::pair<std::array<double, 3>, double> principalAxesOf(const Voxels& object,
                                                         const Calibration& calibration);

}  // namespace reticle::test
