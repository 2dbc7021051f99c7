#include "compute/ops/objects/object_stage.hpp"

#include <utility>

#include "compute/base/error.hpp"
#include "compute/image/tiling.hpp"
#include "compute/ops/objects/grid.hpp"

namespace reticle {

Parameter volumeParameter() {
    return {.name = "volume",
            .type = ParameterType::boolean,
            .defaultValue = false,
            .help = "Takes a z-stack as one volume, not slice by slice. 3D labels always are."};
}

bool isVolumeStep(const Arguments& arguments, const ImageInfo& input) {
    const bool isVolume =
        (arguments.flag("volume") || input.kind == ImageKind::labels3d) && input.shape.slices > 1;
    // A grid refuses what is too large, before any of it is read.
    const Shape unit{input.shape.width, input.shape.height, 1, isVolume ? input.shape.slices : 1};
    return Grid(unit.region(), isVolume).depth > 1;
}

ImageInfo objectResult(const ImageInfo& input, SampleType type, ImageKind kind) {
    if (input.roles.rgb) {
        throw UsageError(
            "it takes a mask or labels, but the image is in colour. Put a threshold step before it");
    }
    ImageInfo result = input;
    result.shape.channels = input.dataChannels().size();
    result.type = type;
    result.roles = {};
    result.kind = kind;
    result.validArea = input.validArea.withFill(0);
    return result;
}

ImageInfo labelResult(const ImageInfo& input, bool isVolume) {
    if (isVolume && input.kind == ImageKind::labels2d) {
        throw UsageError(
            "volume=true cannot join objects that were labelled slice by slice. Set it on the step that "
            "labelled them");
    }
    return objectResult(input, SampleType::u32, isVolume ? ImageKind::labels3d : ImageKind::labels2d);
}

Region ObjectStage::computedRegion(const Region& wanted) const {
    const Region whole = info().region();
    return {whole.x, whole.y, wanted.channels, isVolume_ ? whole.slices : wanted.slices, wanted.frames};
}

void ObjectStage::compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) {
    forEachBatch(device, output.region(), [&](const Region& batch) {
        computeBatch(device, inputs.front().view(batch), output.view(batch));
    });
}

void ObjectStage::forEachBatch(Device& device, const Region& region,
                               const std::function<void(const Region&)>& visit) const {
    bool isFirst = true;
    const auto visitAfterCheckpoint = [&](const Region& batch) {
        if (!std::exchange(isFirst, false)) device.checkpoint();
        visit(batch);
    };
    if (!isVolume_) {
        const std::int64_t maxSamples = device.isGpuShaped() ? 1 << 25 : 1 << 22;
        const auto fits = [&](const Region& batch) { return batch.sampleCount() <= maxSamples; };
        return forEachPiece(region, {region.x.end, region.y.end}, fits, visitAfterCheckpoint);
    }
    for (int frame = region.frames.begin; frame < region.frames.end; ++frame) {
        for (int channel = region.channels.begin; channel < region.channels.end; ++channel) {
            visitAfterCheckpoint(
                {region.x, region.y, Interval::at(channel), region.slices, Interval::at(frame)});
        }
    }
}

}  // namespace reticle
