#include "compute/pipeline/arguments.hpp"

#include <algorithm>
#include <cmath>

#include "compute/base/error.hpp"
#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"

namespace reticle {

Arguments::Arguments(Step step, Calibration calibration)
    : step_(std::move(step)), calibration_(std::move(calibration)) {}

const Value& Arguments::value(std::string_view name) const {
    const auto found = step_.arguments.find(name);
    if (found == step_.arguments.end())
        throw std::logic_error(concat(operation(), " has no parameter ", name));
    return found->second;
}

std::optional<double> Arguments::numberUnlessAuto(std::string_view name) const {
    return isAuto(name) ? std::nullopt : std::optional(number(name));
}

const std::vector<double>& Arguments::numbers(std::string_view name) const {
    return std::get<std::vector<double>>(value(name));
}

int Arguments::choiceIndex(std::string_view name) const {
    const auto& choices = operationNamed(operation()).parameter(name).choices;
    return static_cast<int>(std::ranges::find(choices, text(name)) - choices.begin());
}

double Arguments::length(std::string_view name, SpaceAxis axis) const {
    return inPixels(name, calibration_.pixelSize[static_cast<int>(axis)], 1);
}

double Arguments::area(std::string_view name) const {
    return inPixels(name, calibration_.pixelSize[0] * calibration_.pixelSize[1], 2);
}

double Arguments::inPixels(std::string_view name, double pixelMeasure, int dimensions) const {
    const auto* quantity = std::get_if<Quantity>(&value(name));
    if (quantity == nullptr) return number(name);

    const Parameter& parameter = operationNamed(operation()).parameter(name);
    const std::string given = concat(name, '=', formatValue(parameter, *quantity));
    const std::optional<double> imageUnit = metresPerUnit(calibration_.unit);
    if (!imageUnit) {
        throw UsageError(
            concat(given, " needs an image calibrated in a unit of length. Set its pixel size, or give ",
                   name, " in pixels"));
    }
    const double exact =
        quantity->amount * std::pow(*metresPerUnit(quantity->unit) / *imageUnit, dimensions) / pixelMeasure;
    // Files keep pixel sizes to about six digits, and 0.6um of 0.2um pixels must not come to 2.99999.
    const double whole = std::round(exact);
    const double pixels = std::abs(exact - whole) <= 1e-5 * std::abs(whole) ? whole : exact;
    if (pixels < parameter.range.min || pixels > parameter.range.max) {
        throw UsageError(
            concat(given, " is ", pixels, " pixels here, but it must be ", describeAccepted(parameter)));
    }
    return pixels;
}

}  // namespace reticle
