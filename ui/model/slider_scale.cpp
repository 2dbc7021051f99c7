#include "ui/model/slider_scale.hpp"

#include <algorithm>

#include "ui/model/viewport.hpp"
#include "ui/model/wording.hpp"

namespace reticle {

std::optional<SliderScale> SliderScale::of(const Parameter& parameter, SampleType input,
                                           std::optional<Range> levels) {
    Range range = parameter.slider;
    bool isWhole = parameter.type == ParameterType::integer;
    if (parameter.type == ParameterType::level) {
        if (!levels) return std::nullopt;
        // A level that cannot be negative is a difference between samples.
        range = parameter.range.min >= 0 ? Range{0, (levels->max - levels->min) / 2} : *levels;
        isWhole = !isFloat(input);
    }
    range = {std::max(range.min, parameter.range.min), std::min(range.max, parameter.range.max)};
    const double span = range.max - range.min;
    return std::isfinite(span) && span > 0 ? std::optional(SliderScale(range, isWhole)) : std::nullopt;
}

SliderScale::SliderScale(Range range, bool isWhole)
    : step_(std::max(roundNumberBelow((range.max - range.min) / 100), isWhole ? 1.0 : 0.0)),
      firstMultiple_(std::ceil(range.min / step_)),
      lastPosition_(static_cast<int>(std::floor(range.max / step_) - firstMultiple_)) {}

double SliderScale::valueAt(int position) const {
    return roundedTo((firstMultiple_ + position) * step_, step_);
}

int SliderScale::positionOf(double value) const {
    const double position = std::round(value / step_ - firstMultiple_);
    return position > 0 ? static_cast<int>(std::min<double>(position, lastPosition_)) : 0;
}

}  // namespace reticle
