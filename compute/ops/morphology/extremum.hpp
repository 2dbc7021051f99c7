#pragma once

#include <variant>

#include "compute/device/device.hpp"
#include "compute/kernels/footprint.hpp"

namespace reticle {

/// A mask's centre is the cell at half its size, rounded down.
using Window = std::variant<Footprint, Mask>;

/// One erosion or dilation, for any stage to use. It ignores what lies outside the image or its valid area,
/// and skips NaN. Dilation mirrors the window. It is cheap to make, and serves one device and one image.
class Extremum {
public:
    enum class Kind { erosion, dilation };

    /// What is stored, from the extreme and a second image. Differences saturate. As in extremes.cl.
    enum class Result {
        extreme,
        /// The extreme, but NaN where the other image has it.
        extremeUnlessMissing,
        otherMinusExtreme,
        extremeMinusOther,
        /// The type's highest value, less extremeMinusOther.
        invertedExtremeMinusOther,
    };

    Extremum(Kind kind, Window window, const Shape& image);

    Halo halo() const { return halo_; }

    /// `input` must cover the output's region grown by halo(), as far as the image reaches. NaN stays NaN.
    void apply(Device& device, const DeviceImage& input, const DeviceImage& output) {
        apply(device, input, output, Result::extremeUnlessMissing, input);
    }
    void apply(Device& device, const DeviceImage& input, const DeviceImage& output, Result result,
               const DeviceImage& other);

private:
    /// A window as one kernel takes it.
    struct Pass {
        KernelSpec spec;
        Buffer steps;
        Buffer strokes;
        int stepCount = 0;
        /// In vectors.
        int reach = 0;
        double instructionsPerSample = 0;
    };

    void plan(Device& device, SampleType type);
    Pass passFor(Device& device, SampleType type, const std::vector<Run>& runs) const;
    static void run(Device& device, const Pass& pass, const DeviceImage& input, const DeviceImage& output,
                    Result result, const DeviceImage& other);

    Kind kind_;
    Window window_;
    Halo halo_;
    /// A large box is a small one, repeated over `spread_`.
    std::optional<Pass> smallBox_;
    Halo spread_;
    std::optional<Pass> lastPass_;
};

}  // namespace reticle
