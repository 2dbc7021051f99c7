#include "compute/kernels/border.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/ops/families.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

constexpr Halo halo{1, 1};
constexpr int rowsPerItem = 4;

KernelSpec derivativeKernel(const Device& device, const std::string& name, SampleType type) {
    return {.file = concat("ops/edges/", name, ".cl"),
            .entry = name,
            .group = stripGroup(device),
            .type = type,
            .lanes = lanesFor(device, sizeof(float)),
            .defines = {{"ROWS", rowsPerItem}}};
}

class Sobel final : public Stage {
public:
    Sobel(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front().asIntensity(SampleType::f32), Role::filter),
          component_(arguments.choice<int>("output")),
          border_(borderOf(arguments)) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return regionWithHalo(info(), output, halo);
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const DeviceImage input = withBorder(device, inputs.front(), output.region(), halo, border_);
        const KernelSpec spec = derivativeKernel(device, "sobel", input.type());
        forEachLaunch(device, output.region(), 20, [&](const Region& part) {
            device.launch(spec, stripItems(output.view(part), spec.lanes, rowsPerItem), input.view(part),
                          output.view(part), component_);
        });
    }

private:
    int component_;
    Border border_;
};

class Gradient final : public Stage {
public:
    Gradient(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front().asIntensity(SampleType::f32), Role::filter),
          component_(arguments.choice<int>("output")),
          readsSlices_(arguments.text("output") == "z" ||
                       (arguments.text("output") == "magnitude" && arguments.flag("volume"))) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return regionWithHalo(info(), withNeighbouringSlices(output), halo);
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const DeviceImage input =
            withBorder(device, inputs.front(), withNeighbouringSlices(output.region()), halo, {});
        const KernelSpec spec = derivativeKernel(device, "gradient", input.type());
        forEachLaunch(device, output.region(), 20, [&](const Region& part) {
            device.launch(spec, stripItems(output.view(part), spec.lanes, rowsPerItem), input.view(part),
                          output.view(part), component_, info().shape.width, info().shape.height,
                          readsSlices_ ? info().shape.slices : 1, part.slices.begin);
        });
    }

private:
    Region withNeighbouringSlices(const Region& region) const {
        return region.grown({0, 0, readsSlices_ ? 1 : 0}).within(info().region());
    }

    int component_;
    bool readsSlices_;
};

}  // namespace

std::vector<Operation> edgeOperations() {
    return {{.name = "sobel",
             .title = "Sobel",
             .category = "Edges",
             .help = "Finds edges with 3×3 differences weighted 1-2-1, next minus previous and unnormalised. "
                     "Gives f32.",
             .keywords = {"edges", "find edges", "outline", "derivative"},
             .parameters =
                 {choiceParameter(
                      "output", {"magnitude", "x", "y", "direction"},
                      "The edge strength, one of its components, or its direction: atan2(y, x) in radians."),
                  borderParameter()},
             .bind = bindStage<Sobel>},
            {.name = "gradient",
             .title = "Gradient",
             .category = "Edges",
             .help = "The change from pixel to pixel: central differences, one-sided at the ends. Gives f32.",
             .keywords = {"edges", "derivative", "slope", "difference"},
             .parameters = {choiceParameter("output", {"magnitude", "x", "y", "z"},
                                            "The steepness, or the change along one axis."),
                            {.name = "volume",
                             .type = ParameterType::boolean,
                             .defaultValue = false,
                             .help = "Includes the change along z in the magnitude."}},
             .bind = bindStage<Gradient>}};
}

}  // namespace reticle
