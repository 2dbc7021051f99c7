#pragma once

#include "compute/ops/warps/sampling.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {

/// The input's description on another grid, with its pixel size and valid area carried over.
ImageInfo warpedInfo(const ImageInfo& input, const Shape& shape, const Matrix3& outputToInput, double fill);

/// Samples each plane through an affine or perspective matrix, which gives a positive w inside the input.
class MatrixWarp final : public Stage {
public:
    MatrixWarp(const ImageInfo& input, const Shape& shape, const Matrix3& outputToInput, Sampling sampling);

    Region inputRegion(std::size_t input, const Region& output) const override;
    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override;

private:
    /// The input's pixels in which the positions of `output` lie.
    Region pixelsFor(const Region& output) const;

    ImageInfo input_;
    Matrix3 matrix_;
    Sampling sampling_;
    std::optional<Buffer> spans_;
};

}  // namespace reticle
