#include "compute/ops/distance/distance_map.hpp"
#include "compute/ops/distance/watershed.hpp"
#include "compute/ops/families.hpp"
#include "compute/ops/objects/object_stage.hpp"
#include "compute/ops/objects/pieces.hpp"

namespace reticle {
namespace {

class Distance final : public ObjectStage {
public:
    Distance(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : ObjectStage(objectResult(inputs.front(), SampleType::f32, ImageKind::intensity),
                      isVolumeStep(arguments, inputs.front())),
          pixelWidth_(arguments.flag("calibrated") ? info().calibration.pixelSize[0] : 1) {}

    double scratchBytesPerSample() const override { return isVolume() ? 17 : 9; }

private:
    void computeBatch(Device& device, const DeviceImage& input, const DeviceImage& output) override {
        const Grid grid(input.region(), isVolume());
        mapDistances(device, grid, packForeground(device, grid, input), pixelWidth_, output);
    }

    double pixelWidth_;
};

class Split final : public ObjectStage {
public:
    Split(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : ObjectStage(labelResult(inputs.front(), isVolumeStep(arguments, inputs.front())),
                      isVolumeStep(arguments, inputs.front())) {
        if (!arguments.isAuto("tolerance"))
            prominence_ = {static_cast<float>(arguments.length("tolerance")), 0};
    }

    double scratchBytesPerSample() const override { return 26; }

private:
    void computeBatch(Device& device, const DeviceImage& input, const DeviceImage& output) override {
        splitObjects(device, input, isVolume(), prominence_, output);
    }

    // The steps of the pixel grid roughen every outline alike, and bumps grow with the object.
    Prominence prominence_{0.4F, 0.05F};
};

}  // namespace

std::vector<Operation> distanceOperations() {
    return {{.name = "distance",
             .title = "Distance map",
             .category = "Segment",
             .help = "Gives each non-zero pixel its exact Euclidean distance from the nearest zero, as f32. "
                     "Without any zero, that is infinite.",
             .keywords = {"edt", "edm", "distance transform", "euclidean", "thickness"},
             .parameters = {volumeParameter(),
                            {.name = "calibrated",
                             .type = ParameterType::boolean,
                             .defaultValue = true,
                             .help = "Gives distances in the image's unit, not in pixel widths."}},
             .bind = bindStage<Distance>},
            {.name = "split",
             .title = "Split touching objects",
             .category = "Segment",
             .help = "Labels objects, and cuts them apart at their necks by a watershed of the distance map. "
                     "No pixel is lost.",
             .keywords = {"watershed", "separate", "declump", "touching"},
             .parameters = {{.name = "tolerance",
                             .type = ParameterType::length,
                             .defaultValue = Auto{},
                             .help = "By how much a part's radius must exceed its neck's for it to be cut "
                                     "off. auto takes 0.4 pixels and 5% of that radius.",
                             .range = {0, 1e6},
                             .slider = {0, 10}},
                            volumeParameter()},
             .bind = bindStage<Split>}};
}

}  // namespace reticle
