#include "compute/ops/warps/matrix.hpp"

#include <cmath>

namespace reticle {

Homogeneous mapped(const Matrix3& m, double x, double y) {
    return {m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5], m[6] * x + m[7] * y + m[8]};
}

std::array<Homogeneous, 4> mappedCorners(const Matrix3& matrix, const Region& region) {
    const int right = region.x.end - 1;
    const int bottom = region.y.end - 1;
    return {mapped(matrix, region.x.begin, region.y.begin), mapped(matrix, right, region.y.begin),
            mapped(matrix, right, bottom), mapped(matrix, region.x.begin, bottom)};
}

std::optional<Matrix3> inverseOf(const Matrix3& matrix) {
    const auto at = [&](int row, int column) { return matrix[row % 3 * 3 + column % 3]; };
    Matrix3 inverse{};
    double determinant = 0;
    double sizeOfTerms = 0;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            const double plus = at(row + 1, column + 1) * at(row + 2, column + 2);
            const double minus = at(row + 1, column + 2) * at(row + 2, column + 1);
            inverse[column * 3 + row] = plus - minus;
            if (row < 2) continue;
            determinant += at(row, column) * (plus - minus);
            sizeOfTerms += std::abs(at(row, column)) * (std::abs(plus) + std::abs(minus));
        }
    }
    // Rounding alone can leave this much of a determinant that should be 0.
    if (!std::isnormal(determinant) || std::abs(determinant) <= 1e-12 * sizeOfTerms) return std::nullopt;
    for (double& entry : inverse) entry /= determinant;
    return inverse;
}

}  // namespace reticle
