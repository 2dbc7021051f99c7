#include "compute/base/error.hpp"
#include "compute/kernels/border.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/families.hpp"
#include "compute/ops/median/rank_filter.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

/// Beyond this, a single window would take a GPU longer than its watchdog allows.
constexpr int maxWindowSide = 255;

Footprint footprintOf(const Arguments& arguments) {
    const Footprint footprint{arguments.choice<Footprint::Form>("shape"), radiiOf(arguments)};
    const auto [x, y, z] = footprint.halo();
    if ((2 * x + 1) * (2 * y + 1) * (2 * z + 1) > maxWindowSide * maxWindowSide * maxWindowSide) {
        throw UsageError(concat("a window of ", 2 * x + 1, "×", 2 * y + 1, "×", 2 * z + 1,
                                " pixels is too large: it may have the volume of a cube of side ",
                                maxWindowSide, ". Lower radius or radius_z, or resize the image first"));
    }
    return footprint;
}

class Median final : public Stage {
public:
    Median(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front(), Role::filter),
          footprint_(footprintOf(arguments)),
          percentile_(arguments.number("percentile")),
          border_(borderOf(arguments)) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return regionWithHalo(info(), output, footprint_.halo());
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const RankFilter filter{footprint_, percentile_, mayContainNaN(device, inputs.front())};
        const DeviceImage input =
            withBorder(device, inputs.front(), output.region(), footprint_.halo(), border_);
        for (const auto tryMethod : {tryNetwork, tryBitPlanes, tryHistograms}) {
            if (tryMethod(device, filter, input, output)) return;
        }
        filterBySliding(device, filter, input, output);
    }

private:
    Footprint footprint_;
    double percentile_;
    Border border_;
};

}  // namespace

std::vector<Operation> medianOperations() {
    std::vector<Parameter> parameters = radiusParameters(2);
    parameters.insert(
        parameters.end(),
        {choiceParameter(
             "shape", {"square", "disk"},
             "The window. A disk may have a fractional radius; in 3D they are a box and an ellipsoid."),
         {.name = "percentile",
          .defaultValue = 50.0,
          .help =
              "Which of the window's samples to take: 0 is the least, 50 the median and 100 the greatest.",
          .range = {0, 100},
          .unit = "%"},
         borderParameter()});
    return {{.name = "median",
             .title = "Median",
             .category = "Smooth",
             .help = "Replaces each pixel by the median, or another percentile, of the window around it. "
                     "Removes specks and noise but keeps edges sharp. NaN is skipped.",
             .keywords = {"despeckle", "denoise", "salt and pepper", "hot pixels", "outliers", "rank",
                          "percentile", "quantile"},
             .parameters = std::move(parameters),
             .bind = bindStage<Median>}};
}

}  // namespace reticle
