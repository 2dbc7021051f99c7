#pragma once

#include <vector>

#include "compute/image/region.hpp"
#include "compute/pipeline/arguments.hpp"

namespace reticle {

/// How far a window reaches from its centre, in pixels. Fractions matter only to ellipsoids.
struct Radii {
    double x = 0;
    double y = 0;
    double z = 0;
};

/// `radius`, `radius_y` and `radius_z`.
std::vector<Parameter> radiusParameters(double defaultRadius);

/// A `radius` with a unit gives a window that is round in the specimen, whatever the pixels' shape.
Radii radiiOf(const Arguments& arguments);

/// Adjacent cells of one row of a window, as offsets from its centre.
struct Run {
    Interval x;
    int y = 0;
    int z = 0;

    bool operator==(const Run&) const = default;
};

/// A window that is symmetric about its centre. It is cheap to make; runs() and count() visit every row.
struct Footprint {
    /// An ellipsoid is a disk or ellipse where `radii.z` is below 1.
    enum class Form { box, ellipsoid, cross };

    Form form = Form::box;
    Radii radii;

    Halo halo() const;

    /// How far the row at these offsets reaches to either side, or -1 if it is empty.
    int halfWidth(int y, int z = 0) const;

    /// One for each row that is not empty, by slice and then by row.
    std::vector<Run> runs() const;

    std::int64_t count() const;
};

}  // namespace reticle
