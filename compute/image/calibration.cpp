#include "compute/image/calibration.hpp"

#include <algorithm>

#include "compute/base/text.hpp"

namespace reticle {
namespace {

struct LengthUnit {
    std::string_view name;
    double metres;
    std::string_view otherSpellings;
};

// The micro sign and the Greek mu look alike but are different characters; so are the two Å.
constexpr std::array<LengthUnit, 9> lengthUnits{{
    {"pm", 1e-12, "picometer picometre"},
    {"angstrom", 1e-10, "\u00c5 \u212b"},
    {"nm", 1e-9, "nanometer nanometre nanometers nanometres"},
    {"um", 1e-6, "\u00b5m \u03bcm micron microns micrometer micrometre micrometers micrometres"},
    {"mm", 1e-3, "millimeter millimetre millimeters millimetres"},
    {"cm", 1e-2, "centimeter centimetre centimeters centimetres"},
    {"inch", 0.0254, "in inches"},
    {"m", 1, "meter metre meters metres"},
    {"km", 1e3, "kilometer kilometre"},
}};

const LengthUnit* findUnit(std::string_view spelling) {
    for (const LengthUnit& unit : lengthUnits) {
        if (unit.name == spelling || std::ranges::count(split(unit.otherSpellings, " "), spelling) > 0) {
            return &unit;
        }
    }
    return nullptr;
}

}  // namespace

std::string canonicalUnit(std::string_view unit) {
    if (unit == "px" || unit == "pixel" || unit == "pixels") return {};
    const LengthUnit* known = findUnit(unit);
    return std::string(known != nullptr ? known->name : unit);
}

std::optional<double> metresPerUnit(std::string_view unit) {
    const LengthUnit* known = findUnit(unit);
    return known != nullptr ? std::optional(known->metres) : std::nullopt;
}

}  // namespace reticle
