#pragma once

#include <optional>

#include "compute/image/calibration.hpp"
#include "compute/pipeline/step.hpp"

namespace reticle {

enum class SpaceAxis { x, y, z };

/// A step's values as its operation reads them, with physical units turned into pixels.
class Arguments {
public:
    Arguments(Step step, Calibration calibration);

    const std::string& operation() const { return step_.operation; }
    const Value& value(std::string_view name) const;
    bool isAuto(std::string_view name) const { return std::holds_alternative<Auto>(value(name)); }

    double number(std::string_view name) const { return std::get<double>(value(name)); }
    std::optional<double> numberUnlessAuto(std::string_view name) const;
    int integer(std::string_view name) const { return static_cast<int>(number(name)); }
    bool flag(std::string_view name) const { return std::get<bool>(value(name)); }
    const std::string& text(std::string_view name) const { return std::get<std::string>(value(name)); }
    const std::vector<double>& numbers(std::string_view name) const;
    const Mask& mask(std::string_view name) const { return std::get<Mask>(value(name)); }

    /// For an enum whose members are in the order of the parameter's choices.
    template <class Enum>
    Enum choice(std::string_view name) const {
        return static_cast<Enum>(choiceIndex(name));
    }

    /// In pixels along `axis`. Throws a UsageError if a unit cannot be converted or the result is out of
    /// range.
    double length(std::string_view name, SpaceAxis axis = SpaceAxis::x) const;
    double area(std::string_view name) const;

private:
    int choiceIndex(std::string_view name) const;
    double inPixels(std::string_view name, double pixelMeasure, int dimensions) const;

    Step step_;
    Calibration calibration_;
};

}  // namespace reticle
