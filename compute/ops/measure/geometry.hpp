#pragma once

#include "compute/ops/measure/objects.hpp"

namespace reticle {

/// The shapes of a batch's objects. Each pass over them runs when its results are first asked for.
/// Lengths are in the calibration's unit, and `axis` is 0, 1 or 2 for x, y or z.
class Geometry {
public:
    struct Ellipse {
        double major;
        double minor;
        /// Of the major axis, in degrees clockwise on screen from x: above −90 and up to 90.
        double angle;
    };

    /// Keeps a reference to the objects. ellipse() needs `withEllipses`, which adds to the first pass.
    Geometry(const Objects& objects, bool withEllipses);

    std::uint32_t pixels(std::size_t object) { return body(object).pixels; }
    /// The area, or in 3D the volume.
    double size(std::size_t object);
    double centre(std::size_t object, int axis);
    double boxStart(std::size_t object, int axis);
    double boxLength(std::size_t object, int axis);

    /// With the object's second moments; in 3D an ellipsoid, which has no angle.
    Ellipse ellipse(std::size_t object);

    // These are for 2D objects only.
    double perimeter(std::size_t object);
    double circularity(std::size_t object);
    double feret(std::size_t object);
    double solidity(std::size_t object);

private:
    /// The twin of Body in moments.cl.
    struct Body {
        std::array<std::uint64_t, 3> sums;
        std::uint32_t pixels, unused;
        std::array<std::uint32_t, 3> lowComplements, highs;

        std::uint32_t low(int axis) const { return ~lowComplements[axis]; }
        int extent(int axis) const { return static_cast<int>(highs[axis] - low(axis)) + 1; }
    };
    /// The twin of Products in moments.cl.
    using Products = std::array<std::uint64_t, 6>;
    /// The twin of Hull in hull.cl.
    struct Hull {
        std::uint32_t pixels;
        int feretX, feretY;
    };

    const Body& body(std::size_t object);
    const Hull& hull(std::size_t object);
    void sumMoments();
    void walkOutlines();
    void findHulls();
    Ellipse fitEllipse(const Body& body, const Products& products) const;

    const Objects& objects_;
    Device& device_;
    std::array<double, 3> pixelSize_;
    bool withEllipses_;
    std::vector<Body> bodies_;
    std::vector<Ellipse> ellipses_;
    std::vector<double> perimeters_;
    std::vector<Hull> hulls_;
};

}  // namespace reticle
