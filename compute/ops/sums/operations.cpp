#include <list>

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
        const bool sumsAcross = axis_ == SumAxis::x || axis_ == SumAxis::xy;
        return sumsAcross ? wanted.with(&Region::x, {0, wanted.x.end}) : wanted;
    }

    /// Tiles come in storage order, so each goes on from where an earlier one's carry stands.
    void prepareRegion(LazyInputs inputs, const Region& output) override {
        if (!needsCarry(output)) return;
        const LazyImage& input = *inputs.front();
        const Region::Axis along = courseAxis(axis_);
        const int start = (output.*along).begin;
        const auto known = std::ranges::find_if(carries_, [&](const Carried& carried) {
            return carried.carry.covers(output) && (carried.summed.*along).end <= start;
        });
        Carried carried =
            known != carries_.end()
                ? *known
                : Carried{{input.device(), input.info().type, output, axis_}, output.with(along, {0, 0})};
        // It is out of the list while it changes, in case the work is cancelled half way.
        if (known != carries_.end()) carries_.erase(known);
        input.forEachTile(
            carried.summed.with(along, {(carried.summed.*along).end, start}), [&](const DeviceImage& tile) {
                carried.carry.add(input.device(), zeroFilled(input.device(), tile, tile.region()));
            });
        (carried.summed.*along).end = start;
        carries_.push_front(std::move(carried));
        constexpr std::size_t mostCarries = 16;
        if (carries_.size() > mostCarries) carries_.pop_back();
    }

    double scratchBytesPerSample() const override { return 1; }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        runningSums(device, zeroFilled(device, inputs.front(), output.region()), output, axis_, exclusive_,
                    needsCarry(output.region()) ? &carries_.front().carry : nullptr);
    }

private:
    struct Carried {
        Carry carry;
        Region summed;
    };

    static DeviceImage zeroFilled(Device& device, const DeviceImage& input, const Region& region) {
        return withBorder(device, input, region, {}, {BorderRule::constant, 0});
    }

    bool needsCarry(const Region& output) const {
        return axis_ != SumAxis::x && (output.*courseAxis(axis_)).begin > 0;
    }

    static ImageInfo outputFor(const ImageInfo& input, SumAxis axis) {
        ImageInfo output = input.asIntensity(totalTypeOf(input.type));
        // Sums within a plane run on through what a warp filled in.
        if (axis != SumAxis::z && axis != SumAxis::t) output.validArea = {};
        return output;
    }

    SumAxis axis_;
    bool exclusive_;
    /// Most recently used first.
    std::list<Carried> carries_;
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
