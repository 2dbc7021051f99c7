#include "compute/kernels/footprint.hpp"

#include <cmath>

namespace reticle {
namespace {

constexpr Range radiusRange{0, 255};

/// An offset's share of the ellipsoid's equation. An axis of radius 0 has only the offset 0.
double squaredFraction(int offset, double radius) {
    return offset == 0 ? 0 : offset * offset / (radius * radius);
}

}  // namespace

std::vector<Parameter> radiusParameters(double defaultRadius) {
    return {{.name = "radius",
             .type = ParameterType::length,
             .defaultValue = defaultRadius,
             .help = "How far the window reaches from its centre.",
             .range = radiusRange,
             .slider = {0, 50}},
            {.name = "radius_y",
             .type = ParameterType::length,
             .defaultValue = Auto{},
             .help = "The reach up and down, where it differs from the radius.",
             .range = radiusRange,
             .slider = {0, 50},
             .advanced = true},
            {.name = "radius_z",
             .type = ParameterType::length,
             .defaultValue = 0.0,
             .help = "The reach across slices. With 0, each slice is filtered by itself.",
             .range = radiusRange,
             .slider = {0, 10}}};
}

Radii radiiOf(const Arguments& arguments) {
    return {arguments.length("radius"),
            arguments.length(arguments.isAuto("radius_y") ? "radius" : "radius_y", SpaceAxis::y),
            arguments.length("radius_z", SpaceAxis::z)};
}

Halo Footprint::halo() const {
    return {static_cast<int>(radii.x), static_cast<int>(radii.y), static_cast<int>(radii.z)};
}

int Footprint::halfWidth(int y, int z) const {
    const Halo reach = halo();
    if (std::abs(y) > reach.y || std::abs(z) > reach.z) return -1;
    if (form == Form::box || (y == 0 && z == 0)) return reach.x;
    if (form == Form::cross) return y == 0 || z == 0 ? 0 : -1;
    // Cells that lie exactly on the surface, such as (3, 4) for radius 5, belong despite rounding.
    const double left = 1 + 1e-13 - squaredFraction(y, radii.y) - squaredFraction(z, radii.z);
    return left < 0 ? -1 : static_cast<int>(radii.x * std::sqrt(left));
}

std::vector<Run> Footprint::runs() const {
    const Halo reach = halo();
    std::vector<Run> found;
    for (int z = -reach.z; z <= reach.z; ++z) {
        for (int y = -reach.y; y <= reach.y; ++y) {
            const int half = halfWidth(y, z);
            if (half >= 0) found.push_back({{-half, half + 1}, y, z});
        }
    }
    return found;
}

std::int64_t Footprint::count() const {
    std::int64_t cells = 0;
    for (const Run& run : runs()) cells += run.x.size();
    return cells;
}

}  // namespace reticle
