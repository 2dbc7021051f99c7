#include "compute/ops/basic/lengths.hpp"

#include <cmath>

#include "compute/image/calibration.hpp"

namespace reticle {

double convertLength(double length, const std::string& from, const std::string& to) {
    const std::optional<double> fromMetres = metresPerUnit(from);
    const std::optional<double> toMetres = metresPerUnit(to);
    if (!fromMetres || !toMetres) return length;
    // Every unit is a whole number of picometres. With their exact ratio, 100 nm is 0.1 um and not
    // 0.10000000000000002.
    const double fromSize = std::round(*fromMetres * 1e12);
    const double toSize = std::round(*toMetres * 1e12);
    return fromSize >= toSize ? length * (fromSize / toSize) : length / (toSize / fromSize);
}

}  // namespace reticle
