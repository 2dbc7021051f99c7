#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace reticle {

struct Calibration {
    /// Along x, y and z, in `unit`.
    std::array<double, 3> pixelSize{1, 1, 1};
    /// As canonicalUnit() spells it; empty for an uncalibrated image.
    std::string unit;
    /// In seconds; 0 when unknown.
    double frameInterval = 0;

    bool isCalibrated() const { return !unit.empty(); }
    bool operator==(const Calibration&) const = default;
};

/// One spelling for each unit: "um" for "µm" and "micron", "" for "px". Unknown units stay as they are.
std::string canonicalUnit(std::string_view unit);

/// Nothing for a unit that is not a known length.
std::optional<double> metresPerUnit(std::string_view unit);

}  // namespace reticle
