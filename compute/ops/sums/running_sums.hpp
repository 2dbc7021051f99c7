#pragma once

#include "compute/device/device.hpp"

namespace reticle {

/// In the order of the `axis` parameter's choices.
enum class SumAxis { x, y, z, t, xy };

/// The axis along which rows follow each other: y, z or t.
Region::Axis courseAxis(SumAxis axis);

/// Integers give i64, and floats keep their type.
inline SampleType totalTypeOf(SampleType type) {
    return isFloat(type) ? type : SampleType::i64;
}

/// The size of a Sum in sum.cl.
inline int bytesPerSum(SampleType type) {
    return type == SampleType::i64 ? 16 : 8;
}

/// Totals along the course axis, in full precision, for one tile to take over from those before it.
class Carry {
public:
    /// Starts at zero. `section` is where it applies, whatever its interval on the course axis.
    Carry(Device& device, SampleType type, const Region& section, SumAxis axis);

    bool covers(const Region& region) const { return section_.contains(sectionOf(region)); }
    void add(Device& device, const DeviceImage& tile);

    /// Fills an INPUT or OUTPUT of sums.
    void addTo(KernelArguments& arguments, const Region& region) const;

private:
    Region sectionOf(const Region& region) const { return region.with(courseAxis(axis_), Interval::at(0)); }

    SumAxis axis_;
    Region section_;
    Buffer sums_;
};

/// Sums from the start of the two images' common region, whose first column must be aligned. `carry` holds
/// what comes before it on the course axis, or is null.
void runningSums(Device& device, const DeviceImage& input, const DeviceImage& output, SumAxis axis,
                 bool exclusive, const Carry* carry);

}  // namespace reticle
