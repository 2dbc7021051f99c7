#include <numbers>

#include "compute/kernels/border.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/smoothing/common.hpp"

namespace reticle {
namespace {

constexpr double maxRadius = 256;

/// The factor that makes exp(−d²/2σ²) into 2^−(factor × d)², or `most` if that is less.
double exponentScale(double sigma, double most) {
    const double numerator = std::sqrt(std::numbers::log2e / 2);
    return sigma * most > numerator ? numerator / sigma : most;
}

/// The window along one axis.
struct Reach {
    Reach(const Arguments& arguments, SpaceAxis axis)
        : sigma(arguments.length("sigma_space", axis)),
          radius(static_cast<int>(arguments.isAuto("radius") ? std::ceil(2 * sigma)
                                                             : arguments.length("radius", axis))) {}

    double sigma;
    int radius;
};

class Bilateral final : public EdgePreservingFilter {
public:
    Bilateral(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : EdgePreservingFilter(arguments, inputs.front(), "sigma_range"),
          x_(arguments, SpaceAxis::x),
          y_(arguments, SpaceAxis::y),
          border_(borderOf(arguments)) {
        if (arguments.isAuto("radius")) reportAutoValue("radius", x_.radius);
    }

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return regionWithHalo(info(), output, {x_.radius, y_.radius});
    }

private:
    void filter(Device& device, const DeviceImage& input, const DeviceImage& output,
                int colours) const override {
        const DeviceImage padded =
            withBorder(device, input, output.region(), {x_.radius, y_.radius}, border_);
        const SampleType real = realTypeFor(device, info().type);
        const bool isGpu = device.isGpuShaped();
        const int rows = (isGpu && real == SampleType::f32 ? 16 : 4) / (colours == 1 ? 1 : 2);
        const KernelSpec spec{.file = "ops/smoothing/bilateral.cl",
                              .entry = "bilateral",
                              .group = stripGroup(device),
                              .type = info().type,
                              .lanes = isGpu ? 1 : lanesFor(device, bytesPerSample(real)),
                              .defines = {{"ROWS", rows}, {"COLOURS", colours}}};
        // With this scale, a difference of one level or pixel already weighs nothing.
        constexpr double sharpest = 16;
        const double rangeScale =
            exponentScale(range(), isFloat(info().type) ? highestSample(real) : sharpest);
        const double cost =
            (2.0 * x_.radius + 1) * (2 * y_.radius + 1) * (real == SampleType::f64 ? 100 : 8) * colours;

        forEachLaunch(device, firstColour(output.region(), colours), cost, [&](const Region& part) {
            KernelArguments arguments;
            arguments.add(padded.view(part));
            arguments.add(output.view(part));
            arguments.add(x_.radius);
            arguments.add(y_.radius);
            addSample(arguments, real, -std::pow(exponentScale(x_.sigma, sharpest), 2));
            addSample(arguments, real, -std::pow(exponentScale(y_.sigma, sharpest), 2));
            addSample(arguments, real, rangeScale);
            device.launchWith(spec, stripItems(output.view(part), spec.lanes, rows), arguments);
        });
    }

    Reach x_;
    Reach y_;
    Border border_;
};

}  // namespace

Operation bilateralOperation() {
    return {
        .name = "bilateral",
        .title = "Bilateral",
        .category = "Smooth",
        .help =
            "Smooths without blurring edges: neighbours count less the further away and the more "
            "different they are.",
        .keywords = {"blur", "smooth", "denoise", "edge preserving", "surface blur"},
        .parameters = {{.name = "sigma_space",
                        .type = ParameterType::length,
                        .defaultValue = 2.0,
                        .help = "The standard deviation of the weight by distance.",
                        .range = {0, maxRadius / 2},
                        .slider = {0.5, 10}},
                       similarityParameter("sigma_range",
                                           "The standard deviation of the weight by difference in value or "
                                           "colour. Larger steps are kept as edges."),
                       {.name = "radius",
                        .type = ParameterType::length,
                        .defaultValue = Auto{},
                        .help =
                            "How far the square window reaches. auto takes twice sigma_space, rounded up.",
                        .range = {0, maxRadius},
                        .slider = {1, 20},
                        .advanced = true},
                       borderParameter()},
        .bind = bindStage<Bilateral>};
}

}  // namespace reticle
