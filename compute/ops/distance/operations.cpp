#include "compute/ops/distance/distance_map.hpp"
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
             .bind = bindStage<Distance>}};
}

}  // namespace reticle
