#pragma once

#include "compute/pipeline/operation.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {

Parameter volumeParameter();

/// Whether the step works in 3D: when it is told to, and on 3D labels.
bool isVolumeStep(const Arguments& arguments, const ImageInfo& input);

/// What a step makes of a mask or labels: no alpha, and zeros where a warp filled in. Throws a UsageError
/// for a colour image.
ImageInfo objectResult(const ImageInfo& input, SampleType type, ImageKind kind);

/// The same for new labels. Throws a UsageError if a volume was labelled slice by slice.
ImageInfo labelResult(const ImageInfo& input, bool isVolume);

/// A stage that takes its planes or volumes whole.
class ObjectStage : public Stage {
public:
    ObjectStage(ImageInfo output, bool isVolume, Role role = Role::general)
        : Stage(std::move(output), role), isVolume_(isVolume) {}

    Region computedRegion(const Region& wanted) const override;
    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override;

    /// Enough for runs of a few pixels each.
    double scratchBytesPerSample() const override { return 2; }

protected:
    bool isVolume() const { return isVolume_; }

    /// Visits one volume, or a few planes, at a time.
    void forEachBatch(Device& device, const Region& region,
                      const std::function<void(const Region&)>& visit) const;

    virtual void computeBatch(Device& device, const DeviceImage& input, const DeviceImage& output) = 0;

private:
    bool isVolume_;
};

}  // namespace reticle
