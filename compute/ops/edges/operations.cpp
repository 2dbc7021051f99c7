#include "compute/kernels/border.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/ops/families.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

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
        constexpr int rows = 4;
        const KernelSpec spec{.file = "ops/edges/sobel.cl",
                              .entry = "sobel",
                              .group = stripGroup(device),
                              .type = input.type(),
                              .lanes = lanesFor(device, sizeof(float)),
                              .defines = {{"ROWS", rows}}};
        forEachLaunch(device, output.region(), 20, [&](const Region& part) {
            device.launch(spec, stripItems(output.view(part), spec.lanes, rows), input.view(part),
                          output.view(part), component_);
        });
    }

private:
    static constexpr Halo halo{1, 1};

    int component_;
    Border border_;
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
             .bind = bindStage<Sobel>}};
}

}  // namespace reticle
