#include <numbers>

#include "compute/kernels/border.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/smoothing/common.hpp"

namespace reticle {
namespace {

constexpr double maxRadius = 256;

/// The twin of Window in bilateral_taps.cl.
template <class Real>
struct Window {
    std::int32_t radiusX, radiusY;
    Real falloffX, falloffY, scale;
};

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
        const bool isDouble = realTypeFor(device, info().type) == SampleType::f64;
        const double cost = taps() * (isDouble ? 100.0 : 8.0) * colours;
        forEachLaunch(device, firstColour(output.region(), colours), cost, [&](const Region& part) {
            KernelArguments arguments;
            arguments.add(padded.view(part));
            arguments.add(output.view(part));
            if (isDouble) {
                arguments.add(window<double>());
            } else {
                arguments.add(window<float>());
            }
            const DeviceImage to = output.view(part);
            if (!isDouble && trySmall(device, to, colours, arguments)) return;
            if (!isDouble && colours == 1 && tryPairs(device, to, arguments)) return;
            launchBlocks(device, to, colours, isDouble, arguments);
        });
    }

    int taps() const { return (2 * x_.radius + 1) * (2 * y_.radius + 1); }

    template <class Real>
    Window<Real> window() const {
        // With this scale, a difference of one level or pixel already weighs nothing.
        constexpr double sharpest = 16;
        // With this one, no difference of integers counts.
        constexpr double bluntest = 1e-30;
        const auto falloff = [](const Reach& reach) {
            return static_cast<Real>(-std::pow(exponentScale(reach.sigma, sharpest), 2));
        };
        const double scale = isFloat(info().type) ? exponentScale(range(), std::numeric_limits<Real>::max())
                                                  : std::max(exponentScale(range(), sharpest), bluntest);
        return {x_.radius, y_.radius, falloff(x_), falloff(y_), static_cast<Real>(scale)};
    }

    void launchBlocks(Device& device, const DeviceImage& output, int colours, bool isDouble,
                      const KernelArguments& arguments) const {
        // A longer sum of floats would round too often.
        const bool sumsInParts = taps() > 33 * 33;
        const bool isGpu = device.isGpuShaped();
        const int rows = isDouble ? 2 : isGpu && colours == 1 ? 8 : 4;
        const KernelSpec spec{
            .file = "ops/smoothing/bilateral.cl",
            .entry = "bilateral",
            .group = !isGpu     ? Extent{1}
                     : isDouble ? Extent{32, 4}
                                : Extent{64, 2},
            .type = info().type,
            .lanes = isGpu ? 1 : lanesFor(device, isDouble ? sizeof(double) : sizeof(float)),
            .defines = {{"ROWS", rows},
                        {"COLOURS", colours},
                        {"SUMS_IN_PARTS", sumsInParts},
                        {"RESIDENT_GROUPS", colours == 1 && !isDouble && !sumsInParts ? 6 : 4}}};
        device.launchWith(spec, stripItems(output, spec.lanes, rows), arguments);
    }

    bool trySmall(Device& device, const DeviceImage& output, int colours,
                  const KernelArguments& arguments) const {
        if (x_.radius != y_.radius || x_.radius < 1 || x_.radius > 2) return false;
        const int rows = colours == 1 ? 4 : 1;
        const KernelSpec spec{.file = "ops/smoothing/bilateral_small.cl",
                              .entry = "bilateral_small",
                              .group = stripGroup(device),
                              .type = info().type,
                              .lanes = lanesFor(device, sizeof(float)),
                              .defines = {{"ROWS", rows}, {"COLOURS", colours}, {"RADIUS", x_.radius}}};
        if (!device.isReady(spec)) return false;
        device.launchWith(spec, stripItems(output, spec.lanes, rows), arguments);
        return true;
    }

    /// False also where the bands that would fill the GPU have too much margin.
    bool tryPairs(Device& device, const DeviceImage& output, KernelArguments& arguments) const {
        constexpr int rows = 8;
        if (!device.isGpuShaped() || std::min(x_.radius, y_.radius) < 4 || std::max(x_.radius, y_.radius) > 8)
            return false;
        const int groupSize = device.limits().localMemoryBytes >= 40 << 10 ? 128 : 96;
        const int bands = divideUp(output.width(), groupSize - x_.radius);
        const int cuts = divideUp(12 * device.limits().computeUnits, bands * output.planeCount());
        const int margin = 2 * y_.radius;
        const int groupRows = roundUp(std::min(divideUp(output.height(), cuts), 256) + margin, rows) - margin;
        if (bands * groupSize * (groupRows + margin) >
            1.4 * output.width() * std::min(groupRows, output.height()))
            return false;

        const KernelSpec spec{.file = "ops/smoothing/bilateral_pairs.cl",
                              .entry = "bilateral_pairs",
                              .group = {groupSize},
                              .type = info().type,
                              .defines = {{"ROWS", rows}, {"COLOURS", 1}}};
        if (!device.isReady(spec)) return false;
        arguments.add(groupRows);
        device.launchWith(
            spec, {bands * groupSize, divideUp(output.height(), groupRows), output.planeCount()}, arguments);
        return true;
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
