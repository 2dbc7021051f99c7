#include "compute/kernels/border.hpp"
#include "compute/ops/families.hpp"
#include "compute/ops/sums/box_sums.hpp"
#include "compute/ops/sums/running_sums.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

class CumulativeSum final : public Stage {
public:
    CumulativeSum(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(outputFor(inputs.front(), arguments.choice<SumAxis>("axis")), Role::filter),
          axis_(arguments.choice<SumAxis>("axis")),
          exclusive_(arguments.flag("exclusive")) {}

    Region computedRegion(const Region& wanted) const override {
        Region region = wanted;
        for (const Region::Axis axis : summedAxes(axis_)) (region.*axis).begin = 0;
        return region;
    }

    double scratchBytesPerSample() const override { return 1; }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const DeviceImage input =
            withBorder(device, inputs.front(), output.region(), {}, {BorderRule::constant, 0});
        runningSums(device, input, output, axis_, exclusive_);
    }

private:
    static ImageInfo outputFor(const ImageInfo& input, SumAxis axis) {
        ImageInfo output = input.asIntensity(totalTypeOf(input.type));
        // Sums within a plane run on through what a warp filled in.
        if (axis != SumAxis::z && axis != SumAxis::t) output.validArea = {};
        return output;
    }

    SumAxis axis_;
    bool exclusive_;
};

class Mean final : public Stage {
public:
    Mean(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front().asIntensity(inputs.front().type), Role::filter),
          radius_(static_cast<int>(arguments.length("radius"))),
          border_(borderOf(arguments)) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return regionWithHalo(info(), output, {radius_, radius_});
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        boxMean(device, withBorder(device, inputs.front(), output.region(), {radius_, radius_}, border_),
                output, radius_);
    }

private:
    int radius_;
    Border border_;
};

}  // namespace

std::vector<Operation> sumOperations() {
    return {
        {.name = "mean",
         .title = "Mean",
         .category = "Smooth",
         .help = "Averages the square around each pixel. A large radius takes no longer than a small one.",
         .keywords = {"box", "box blur", "box filter", "average", "uniform filter", "blur", "smooth"},
         .parameters = {{.name = "radius",
                         .type = ParameterType::length,
                         .defaultValue = 2.0,
                         .help = "How far the square reaches from its centre, rounded down to whole pixels.",
                         .range = {0, largestBoxRadius},
                         .slider = {1, 50}},
                        borderParameter()},
         .bind = bindStage<Mean>},
        {.name = "cumsum",
         .title = "Cumulative sum",
         .category = "Measure",
         .help = "Running sums along an axis. Integers give i64, exactly; floats keep their type but are "
                 "summed in higher precision.",
         .keywords = {"integral image", "summed-area table", "running sum", "prefix sum", "scan",
                      "accumulate"},
         .parameters = {choiceParameter("axis", {"x", "y", "z", "t", "xy"},
                                        "The axis to sum along. xy gives the summed-area table."),
                        {.name = "exclusive",
                         .type = ParameterType::boolean,
                         .defaultValue = false,
                         .help = "Sums only what lies before each pixel, so that the first sum is 0."}},
         .bind = bindStage<CumulativeSum>}};
}

}  // namespace reticle
