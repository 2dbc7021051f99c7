#pragma once

#include <optional>

#include "compute/image/valid_area.hpp"

namespace reticle {

/// (x, y, w), which stands for the point (x / w, y / w).
using Homogeneous = std::array<double, 3>;

Homogeneous mapped(const Matrix3& matrix, double x, double y);

/// The four corner pixels, in order round the rectangle.
std::array<Homogeneous, 4> mappedCorners(const Matrix3& matrix, const Region& region);

/// Nothing for a matrix that flattens the plane to a line or a point.
std::optional<Matrix3> inverseOf(const Matrix3& matrix);

inline bool isAffine(const Matrix3& matrix) {
    return matrix[6] == 0 && matrix[7] == 0;
}

}  // namespace reticle
