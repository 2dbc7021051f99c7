#pragma once

#include "compute/kernels/border.hpp"
#include "compute/kernels/pixels.hpp"

namespace reticle {

/// In the order of the parameter's choices.
enum class Interpolation { linear, nearest, cubic };

/// `own`, followed by `interpolation` and `fill`.
std::vector<Parameter> withSamplingParameters(std::vector<Parameter> own);

/// How a step reads its input between pixels: the host's side of sampler.cl.
struct Sampling {
    Sampling(const Arguments& arguments, const ImageInfo& input);

    Interpolation interpolation;
    double fill;

    /// How far taps reach from the pixel that a position lies in.
    Halo halo() const { return interpolation == Interpolation::cubic ? Halo{2, 2} : Halo{1, 1}; }

    KernelSpec kernel(std::string file, std::string entry, Extent group, SampleType type) const;

    /// A view of `pixels` around which taps find the nearest pixel that holds data.
    DeviceImage extended(Device& device, const DeviceImage& input, const Region& pixels) const {
        return withBorder(device, input, pixels, halo(), {BorderRule::nearest, fill});
    }
};

/// The pixels of an axis of `size` in which positions from `low` to `high` lie; at least one.
Interval pixelsUnder(double low, double high, int size);

/// For kernels whose work-items each take a patch of pixels, one by one. The twin of own_patch().
struct Patches {
    explicit Patches(const Device& device)
        : group(device.isGpuShaped() ? Extent{32, 8} : Extent{}),
          size(device.isGpuShaped() ? Extent{1, 4} : Extent{64, 64}) {}

    KernelSpec kernel(const Sampling& sampling, std::string file, std::string entry, SampleType type) const;

    Extent group;
    Extent size;
};

/// The longest side of an image that a warp takes or makes.
inline constexpr int longestWarpSide = 1 << 22;

/// The input's shape with another size. Throws a UsageError for one that can only be a mistake.
Shape resizedShape(const Shape& input, double width, double height, double slices);

/// The parameter for an output's `width` or `height`.
Parameter sideParameter(std::string name, std::string help);

}  // namespace reticle
