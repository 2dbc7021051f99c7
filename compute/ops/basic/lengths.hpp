#pragma once

#include <string>

namespace reticle {

/// A length in the unit `to`; unchanged if either unit is unknown.
double convertLength(double length, const std::string& from, const std::string& to);

}  // namespace reticle
