#include "compute/base/error.hpp"
#include "compute/base/text.hpp"
#include "compute/ops/basic/basic.hpp"
#include "compute/ops/basic/lengths.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

constexpr std::array sizeNames{"pixel_size", "pixel_size_y", "pixel_size_z"};

std::string chosenUnit(const Arguments& arguments, const Calibration& old) {
    if (!arguments.isAuto("unit")) return canonicalUnit(arguments.text("unit"));
    for (const char* name : sizeNames) {
        if (const auto* size = std::get_if<Quantity>(&arguments.value(name))) return size->unit;
    }
    if (!old.isCalibrated() && !arguments.isAuto("pixel_size")) {
        throw UsageError("pixel_size needs a unit, as in pixel_size=0.2um");
    }
    return old.unit;
}

/// In `unit`. Nothing where it is not given.
std::optional<double> givenSize(const Arguments& arguments, const char* name, const std::string& unit) {
    const auto* quantity = std::get_if<Quantity>(&arguments.value(name));
    if (quantity == nullptr) return arguments.numberUnlessAuto(name);
    if (!(quantity->amount > 0)) throw UsageError(concat(name, " must be more than 0"));
    if (!metresPerUnit(unit))
        throw UsageError(
            concat(name, " is in ", quantity->unit, ", which cannot be converted to the given unit"));
    return convertLength(quantity->amount, quantity->unit, unit);
}

Calibration recalibrated(const Arguments& arguments, const Calibration& old) {
    Calibration changed{
        .unit = chosenUnit(arguments, old),
        .frameInterval = arguments.numberUnlessAuto("frame_interval").value_or(old.frameInterval)};
    const std::optional<double> width = givenSize(arguments, sizeNames[0], changed.unit);
    const bool keepsOld =
        changed.unit == old.unit || (metresPerUnit(old.unit) && metresPerUnit(changed.unit));
    if (changed.isCalibrated() && !keepsOld && !width)
        throw UsageError("the size of a pixel is unknown. Give pixel_size too");

    for (int axis = 0; axis < 3; ++axis) {
        const bool followsWidth = !keepsOld || (width && (axis == 1 || !old.isCalibrated()));
        const double otherwise =
            followsWidth ? width.value_or(1) : convertLength(old.pixelSize[axis], old.unit, changed.unit);
        changed.pixelSize[axis] = givenSize(arguments, sizeNames[axis], changed.unit).value_or(otherwise);
    }
    return changed;
}

std::unique_ptr<Stage> bindCalibrate(const Arguments& arguments, std::span<const ImageInfo> inputs) {
    ImageInfo info = inputs.front();
    info.calibration = recalibrated(arguments, info.calibration);
    return std::make_unique<Stage>(info, Stage::Role::passThrough);
}

Parameter sizeParameter(const char* name, const char* help) {
    return {.name = name,
            .type = ParameterType::length,
            .help = help,
            .range = {1e-12, 1e12},
            .slider = {0.01, 10}};
}

}  // namespace

Operation calibrateOperation() {
    return {
        .name = "calibrate",
        .title = "Calibrate",
        .category = "Image",
        .help =
            "Sets the size of a pixel and the time between frames. What is not given stays as it is. A bare "
            "size here is in `unit`, not in pixels.",
        .keywords = {"set scale", "pixel size", "voxel", "spacing", "units", "properties"},
        .parameters = {sizeParameter(sizeNames[0], "The width of a pixel, such as 0.2um."),
                       sizeParameter(sizeNames[1], "The height of a pixel, if it differs from pixel_size."),
                       sizeParameter(sizeNames[2],
                                     "The step between slices. An uncalibrated image gets pixel_size."),
                       {.name = "unit",
                        .type = ParameterType::text,
                        .help = "The unit for results, such as um or nm; px removes the calibration."},
                       {.name = "frame_interval",
                        .help = "The time between frames; 0 for unknown.",
                        .range = {0, 1e12},
                        .slider = {0, 60},
                        .unit = "s",
                        .advanced = true}},
        .bind = bindCalibrate};
}

}  // namespace reticle
