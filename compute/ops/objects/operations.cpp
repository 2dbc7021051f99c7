#include "compute/base/error.hpp"
#include "compute/ops/families.hpp"
#include "compute/ops/objects/object_stage.hpp"
#include "compute/ops/objects/pieces.hpp"

namespace reticle {
namespace {

class Label final : public ObjectStage {
public:
    Label(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : ObjectStage(labelResult(inputs.front(), isVolumeStep(arguments, inputs.front())),
                      isVolumeStep(arguments, inputs.front())) {
        const std::string& neighbours = arguments.text("connectivity");
        touching_ = neighbours == "4" || neighbours == "6" ? Touching::bySides : Touching::diagonally;
        if ((neighbours == "6" || neighbours == "26") && !isVolume() && info().shape.slices > 1) {
            throw UsageError(
                concat("connectivity=", neighbours, " is for volumes. Add volume=true, or give 8 or 4"));
        }
    }

private:
    void computeBatch(Device& device, const DeviceImage& input, const DeviceImage& output) override {
        Pieces(device, input, isVolume(), Chosen::equalValues, touching_).paintNumbers(output);
    }

    Touching touching_;
};

class FillHoles final : public ObjectStage {
public:
    FillHoles(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : ObjectStage(objectResult(inputs.front(), SampleType::u8, ImageKind::mask),
                      isVolumeStep(arguments, inputs.front())) {}

private:
    void computeBatch(Device& device, const DeviceImage& input, const DeviceImage& output) override {
        const Pieces gaps(device, input, isVolume(), Chosen::background, Touching::bySides);
        gaps.paint(output, gaps.enclosed(), 255);
    }
};

}  // namespace

std::vector<Operation> objectOperations() {
    return {{.name = "fill_holes",
             .title = "Fill holes",
             .category = "Segment",
             .help = "Fills the background that cannot reach the image's edge by steps along the axes. Gives "
                     "a mask.",
             .keywords = {"holes", "binary", "close gaps", "imfill"},
             .parameters = {volumeParameter()},
             .bind = bindStage<FillHoles>},
            {.name = "label",
             .title = "Label",
             .category = "Segment",
             .help = "Numbers the connected sets of equal, non-zero pixels from 1, in raster order of their "
                     "first pixels. Gives u32 labels.",
             .keywords = {"connected components", "regions", "blobs", "objects", "bwlabel"},
             .parameters = {choiceParameter("connectivity", {"8", "4", "26", "6"},
                                            "With 8, or 26 in a volume, pixels also touch at their corners; "
                                            "with 4 or 6, only at their sides."),
                            volumeParameter()},
             .bind = bindStage<Label>}};
}

}  // namespace reticle
