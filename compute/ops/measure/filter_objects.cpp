#include "compute/ops/measure/filter_objects.hpp"

#include "compute/base/error.hpp"
#include "compute/ops/blobs/scales.hpp"
#include "compute/ops/measure/geometry.hpp"

namespace reticle {
namespace {

class FilterObjects final : public LabelledStage {
public:
    FilterObjects(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : LabelledStage(labelResult(inputs.front(), isVolumeStep(arguments, inputs.front())),
                        isVolumeStep(arguments, inputs.front())),
          minPixels_(pixelsOf(arguments, "min_area")),
          maxPixels_(pixelsOf(arguments, "max_area")),
          minCircularity_(arguments.number("min_circularity")),
          excludesBorder_(arguments.flag("exclude_border")) {
        if (minPixels_ && maxPixels_ && *minPixels_ > *maxPixels_) {
            throw UsageError("min_area is greater than max_area, so no object could pass");
        }
        if (isVolume() && minCircularity_ > 0) {
            throw UsageError("min_circularity is for 2D objects, and these are 3D. Leave it at 0");
        }
    }

    void prepare(LazyInputs inputs) override {
        LabelledStage::prepare(inputs);
        if (minPixels_) return;
        // About an eighth of a typical object.
        const double size = Scales(*inputs.front(), 0, Scales::Reading::mask).objectSize();
        const std::array side = info().calibration.pixelSize;
        const double slices =
            isVolume() ? std::clamp<double>(size * side[0] / side[2], 1, info().shape.slices) : 1;
        minPixels_ = std::round(0.15 * size * size * slices);
        reportAutoValue("min_area", *minPixels_);
    }

private:
    std::optional<double> pixelsOf(const Arguments& arguments, std::string_view name) const {
        if (arguments.isAuto(name)) return std::nullopt;
        if (isVolume() && std::holds_alternative<Quantity>(arguments.value(name))) {
            throw UsageError(concat("the objects are 3D, so give ", name, " as a number of voxels"));
        }
        return arguments.area(name);
    }

    void computeBatch(Device& device, const DeviceImage& input, const DeviceImage& output) override {
        const Objects objects = objectsOf(device, input);
        std::vector<bool> isExcluded(objects.count());
        if (excludesBorder_) {
            const auto isEnclosed =
                device.download<std::uint8_t>(objects.pieces.enclosed(), objects.objectOfPiece.size());
            for (std::size_t piece = 0; piece < isEnclosed.size(); ++piece) {
                if (isEnclosed[piece] == 0) isExcluded[objects.objectOfPiece[piece]] = true;
            }
        }
        Geometry geometry(objects, false);
        std::vector<std::uint32_t> labels(objects.count());
        std::uint32_t last = 0;
        for (std::size_t object = 0; object < objects.count(); ++object) {
            if (object > 0 && objects.names[object].plane != objects.names[object - 1].plane) last = 0;
            const double pixels = geometry.pixels(object);
            if (isExcluded[object] || pixels < *minPixels_ || pixels > maxPixels_.value_or(pixels)) continue;
            if (minCircularity_ == 0 || geometry.circularity(object) >= minCircularity_)
                labels[object] = ++last;
        }
        objects.paint(output, labels);
    }

    std::optional<double> minPixels_;
    std::optional<double> maxPixels_;
    double minCircularity_;
    bool excludesBorder_;
};

}  // namespace

Operation filterObjectsOperation() {
    return {.name = "filter_objects",
            .title = "Filter objects",
            .category = "Segment",
            .help =
                "Removes objects by their size, shape or position, and numbers the rest from 1 in their "
                "order. Takes labels, or labels a mask.",
            .keywords = {"remove small objects", "size filter", "debris", "clear border", "exclude on edges"},
            .parameters = {{.name = "min_area",
                            .type = ParameterType::area,
                            .defaultValue = 0.0,
                            .help = "The smallest area kept; in 3D, a number of voxels. auto takes about an "
                                    "eighth of a typical object.",
                            .range = {.min = 0},
                            .slider = {0, 1000},
                            .allowsAuto = true},
                           {.name = "max_area",
                            .type = ParameterType::area,
                            .defaultValue = Auto{},
                            .help = "The largest area kept; in 3D, a number of voxels. auto sets no limit.",
                            .range = {.min = 0},
                            .slider = {0, 20000}},
                           {.name = "min_circularity",
                            .defaultValue = 0.0,
                            .help = "The least circularity kept: 1 for a disk, and near 0 for a thread.",
                            .range = {0, 1}},
                           {.name = "exclude_border",
                            .type = ParameterType::boolean,
                            .defaultValue = false,
                            .help = "Removes the objects that the image's edge, or a warp's, may have cut."},
                           volumeParameter()},
            .bind = bindStage<FilterObjects>};
}

}  // namespace reticle
