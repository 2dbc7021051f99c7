#pragma once

#include "compute/device/device.hpp"
#include "compute/pipeline/operation.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {

/// A filter that tells similar samples from different ones, and takes red, green and blue as one colour.
class EdgePreservingFilter : public Stage {
public:
    /// `rangeName` is the parameter that says how far similar samples may differ.
    EdgePreservingFilter(const Arguments& arguments, const ImageInfo& input, std::string rangeName);

    void prepare(LazyInputs inputs) override;
    Region computedRegion(const Region& wanted) const override;
    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override;

protected:
    double range() const { return *range_; }

    /// With 3 `colours`, the output holds just those channels; with 1, its channels are independent.
    virtual void filter(Device& device, const DeviceImage& input, const DeviceImage& output,
                        int colours) const = 0;

    /// What to cut into launches: kernels reach the other colours from the first.
    static Region firstColour(const Region& region, int colours) {
        return colours == 1 ? region : region.with(&Region::channels, Interval::at(region.channels.begin));
    }

private:
    std::string rangeName_;
    std::optional<double> range_;
};

/// The parameter that EdgePreservingFilter reads.
Parameter similarityParameter(std::string name, const std::string& help);

Operation bilateralOperation();
Operation meanShiftOperation();

}  // namespace reticle
