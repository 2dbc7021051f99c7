#pragma once

#include <optional>

#include "compute/image/sample_type.hpp"
#include "compute/pipeline/parameter.hpp"

namespace reticle {

/// The round values that a parameter's slider stops at.
class SliderScale {
public:
    /// `levels` is the range of the input's samples. Nothing for a parameter without a range to slide over.
    static std::optional<SliderScale> of(const Parameter& parameter, SampleType input,
                                         std::optional<Range> levels);

    int lastPosition() const { return lastPosition_; }
    double valueAt(int position) const;
    int positionOf(double value) const;

    bool operator==(const SliderScale&) const = default;

private:
    SliderScale(Range range, bool isWhole);

    double step_;
    double firstMultiple_;
    int lastPosition_;
};

}  // namespace reticle
