#include "compute/image/valid_area.hpp"

#include <cmath>

namespace reticle {

ValidArea ValidArea::warped(const Matrix3& outputToInput, const Shape& input, const Shape& output,
                            double fill) const {
    // A pixel covers [−0.5, 0.5) around its centre. The nudge settles exact ties that way despite rounding.
    constexpr double half = 0.5 + 1e-7;
    std::vector<Edge> inputEdges = edges_;
    inputEdges.insert(
        inputEdges.end(),
        {{1, 0, half}, {0, 1, half}, {-1, 0, input.width - half}, {0, -1, input.height - half}});

    ValidArea area;
    area.fill_ = fill;
    for (const auto& [a, b, c] : inputEdges) {
        Edge edge{};
        for (int i = 0; i < 3; ++i) {
            edge[i] = a * outputToInput[i] + b * outputToInput[3 + i] + c * outputToInput[6 + i];
        }
        const double atWorstCorner = std::min(0.0, edge[0] * (output.width - 1)) +
                                     std::min(0.0, edge[1] * (output.height - 1)) + edge[2];
        if (atWorstCorner < 0) area.edges_.push_back(edge);
    }
    return area;
}

Interval ValidArea::span(int y, int width) const {
    double first = 0;
    double last = width - 1;
    for (const auto& [a, b, c] : edges_) {
        const double atZero = b * y + c;
        if (a > 0) {
            first = std::max(first, std::ceil(-atZero / a));
        } else if (a < 0) {
            last = std::min(last, std::floor(-atZero / a));
        } else if (atZero < 0) {
            return {0, 0};
        }
    }
    if (first > last) return {0, 0};
    return {static_cast<int>(first), static_cast<int>(last) + 1};
}

}  // namespace reticle
