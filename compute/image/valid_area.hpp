#pragma once

#include <array>
#include <vector>

#include "compute/image/region.hpp"

namespace reticle {

/// A 3×3 matrix, row by row, that acts on (x, y, 1).
using Matrix3 = std::array<double, 9>;

/// The convex part of every plane that holds data; the rest is what a warp filled in.
class ValidArea {
public:
    /// Valid pixels have a·x + b·y + c ≥ 0.
    using Edge = std::array<double, 3>;

    ValidArea() = default;
    ValidArea(std::vector<Edge> edges, double fill) : edges_(std::move(edges)), fill_(fill) {}

    /// The area after a warp, flip or crop. `outputToInput` must give a positive w for points of the input.
    ValidArea warped(const Matrix3& outputToInput, const Shape& input, const Shape& output,
                     double fill) const;

    ValidArea withFill(double fill) const { return {edges_, fill}; }

    const std::vector<Edge>& edges() const { return edges_; }
    bool isWhole() const { return edges_.empty(); }

    /// The valid columns of row `y`, or {0, 0}. Host and kernels both take validity from this alone.
    Interval span(int y, int width) const;

    /// The value of the pixels outside.
    double fill() const { return fill_; }

    bool operator==(const ValidArea& other) const { return edges_ == other.edges_; }

private:
    std::vector<Edge> edges_;
    double fill_ = 0;
};

}  // namespace reticle
