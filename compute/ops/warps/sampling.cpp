#include "compute/ops/warps/sampling.hpp"

#include "compute/base/error.hpp"

namespace reticle {

std::vector<Parameter> withSamplingParameters(std::vector<Parameter> own) {
    own.push_back(
        choiceParameter("interpolation", {"linear", "nearest", "cubic"},
                        "How values between pixels are found. Masks and labels always use nearest."));
    own.push_back({.name = "fill",
                   .type = ParameterType::level,
                   .defaultValue = 0.0,
                   .help = "The value of what lies outside the image.",
                   .allowsNaN = true,
                   .advanced = true});
    return own;
}

Sampling::Sampling(const Arguments& arguments, const ImageInfo& input)
    : interpolation(input.kind == ImageKind::intensity ? arguments.choice<Interpolation>("interpolation")
                                                       : Interpolation::nearest),
      fill(arguments.number("fill")) {}

KernelSpec Sampling::kernel(std::string file, std::string entry, Extent group, SampleType type) const {
    constexpr std::array taps{2, 1, 4};
    return {.file = std::move(file),
            .entry = std::move(entry),
            .group = group,
            .type = type,
            .defines = {{"TAPS", taps[static_cast<std::size_t>(interpolation)]}}};
}

Interval pixelsUnder(double low, double high, int size) {
    // More than a kernel's positions can differ from the host's.
    constexpr double doubt = 1e-3;
    const auto pixel = [&](double position) {
        return static_cast<int>(std::clamp(std::floor(position + 0.5), 0.0, size - 1.0));
    };
    const int first = pixel(low - doubt);
    return {first, std::max(first, pixel(high + doubt)) + 1};
}

KernelSpec Patches::kernel(const Sampling& sampling, std::string file, std::string entry,
                           SampleType type) const {
    KernelSpec spec = sampling.kernel(std::move(file), std::move(entry), group, type);
    spec.defines.insert(spec.defines.end(), {{"PATCH_COLUMNS", size.x}, {"PATCH_ROWS", size.y}});
    return spec;
}

Shape resizedShape(const Shape& input, double width, double height, double slices) {
    if (std::max(input.width, input.height) > longestWarpSide) {
        throw UsageError(
            concat("the image has a side of more than ", longestWarpSide, " pixels. Crop it first"));
    }
    const double mostPixels = std::max(0x1p32, 4.0 * input.width * input.height);
    if (std::max({width, height, slices}) > longestWarpSide || width * height > mostPixels) {
        throw UsageError(concat("the result would be ", width, " × ", height, " × ", slices,
                                " pixels, but the limit is ", longestWarpSide, " for a side and ", mostPixels,
                                " for a plane. Choose a smaller size"));
    }
    const auto side = [](double length) { return std::max(static_cast<int>(length), 1); };
    return {side(width), side(height), input.channels, side(slices), input.frames};
}

Parameter sideParameter(std::string name, std::string help) {
    return {.name = std::move(name),
            .type = ParameterType::integer,
            .defaultValue = Auto{},
            .help = std::move(help),
            .range = {1, longestWarpSide},
            .slider = {1, 4096},
            .unit = "px"};
}

}  // namespace reticle
