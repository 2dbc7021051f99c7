#pragma once

#include <limits>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compute/pipeline/mask.hpp"

namespace reticle {

/// Leaves the value to the data or to the step's other parameters.
struct Auto {
    bool operator==(const Auto&) const = default;
};

/// A length or area in physical units. For an area, `unit` is that of its sides.
struct Quantity {
    double amount = 0;
    std::string unit;

    bool operator==(const Quantity&) const = default;
};

using Value = std::variant<Auto, bool, double, Quantity, std::string, std::vector<double>, Mask>;

enum class ParameterType {
    integer,      ///< double
    number,       ///< double
    level,        ///< double, in the units of the input's samples
    length,       ///< double in pixels, or Quantity
    area,         ///< double in pixels, or Quantity
    boolean,      ///< bool
    choice,       ///< string
    text,         ///< string
    numbers,      ///< vector<double>
    mask,         ///< Mask
    step,         ///< string: "source", an earlier step's id, or empty for none. It becomes a further input
    levelOrStep,  ///< double, or string as for `step`
};

struct Range {
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();

    bool operator==(const Range&) const = default;
};

struct Parameter {
    std::string name;
    ParameterType type = ParameterType::number;
    Value defaultValue;
    /// One sentence, for tooltips and the reference.
    std::string help;
    /// The values that are accepted; for lengths and areas, in pixels.
    Range range;
    /// The values that are commonly useful, where `range` is too wide for a slider.
    Range slider;
    std::vector<std::string> choices;
    /// Shown after plain numbers, such as "°".
    std::string unit;
    /// Implied by a default of Auto.
    bool allowsAuto = false;
    /// A float sample's NaN is a valid value, as for a fill.
    bool allowsNaN = false;
    /// Forms keep it out of sight until asked.
    bool advanced = false;

    bool acceptsAuto() const { return allowsAuto || std::holds_alternative<Auto>(defaultValue); }
};

/// The first choice is the default.
Parameter choiceParameter(std::string name, std::vector<std::string> choices, std::string help);

std::string_view nameOf(ParameterType type);

/// Reads a value as users type it. Throws a UsageError that names the parameter and what it accepts.
Value parseValue(const Parameter& parameter, std::string_view text);

/// Text that parseValue() reads back to the same value.
std::string formatValue(const Parameter& parameter, const Value& value);

/// Such as "a whole number from 1 to 100, or auto".
std::string describeAccepted(const Parameter& parameter);

}  // namespace reticle
