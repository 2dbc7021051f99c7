#include "compute/ops/measure/geometry.hpp"

#include <numbers>

namespace reticle {
namespace {

/// xx, yy, zz, xy, xz, yz.
using Covariance = std::array<double, 6>;
constexpr std::array<std::pair<int, int>, 6> productAxes{{{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}};

Geometry::Ellipse ellipseWith(const Covariance& covariance) {
    const auto [xx, yy, zz, xy, xz, yz] = covariance;
    const double mean = (xx + yy) / 2;
    const double spread = std::sqrt((xx - yy) * (xx - yy) / 4 + xy * xy);
    // Rounding must not give a disk a direction, nor turn an upright object from 90° to −90°.
    const auto withoutNoise = [&](double value) { return std::abs(value) <= 1e-12 * mean ? 0 : value; };
    return {4 * std::sqrt(mean + spread), 4 * std::sqrt(withoutNoise(mean - spread)),
            std::atan2(withoutNoise(2 * xy), withoutNoise(xx - yy)) * 90 / std::numbers::pi};
}

/// From the trigonometric solution of the characteristic cubic.
Geometry::Ellipse ellipsoidWith(const Covariance& covariance) {
    auto [xx, yy, zz, xy, xz, yz] = covariance;
    const double mean = (xx + yy + zz) / 3;
    xx -= mean;
    yy -= mean;
    zz -= mean;
    const double spread = std::sqrt((xx * xx + yy * yy + zz * zz) / 6 + (xy * xy + xz * xz + yz * yz) / 3);
    const double determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
    const double cosine = spread > 0 ? determinant / (2 * spread * spread * spread) : 0;
    const double phase = std::acos(std::clamp(cosine, -1.0, 1.0)) / 3;
    const auto axisAt = [&](double turn) {
        const double variance = mean + 2 * spread * std::cos(phase + turn);
        return variance > 1e-7 * mean ? std::sqrt(20 * variance) : 0;
    };
    return {axisAt(0), axisAt(2 * std::numbers::pi / 3), 0};
}

}  // namespace

Geometry::Geometry(const Objects& objects, bool withEllipses)
    : objects_(objects),
      device_(objects.pieces.device()),
      pixelSize_(objects.pieces.image().info().calibration.pixelSize),
      withEllipses_(withEllipses) {}

double Geometry::size(std::size_t object) {
    return pixels(object) *
           (pixelSize_[0] * pixelSize_[1] * (objects_.pieces.grid().depth > 1 ? pixelSize_[2] : 1));
}

double Geometry::centre(std::size_t object, int axis) {
    return static_cast<double>(body(object).sums[axis]) / pixels(object) * pixelSize_[axis];
}

double Geometry::boxStart(std::size_t object, int axis) {
    return body(object).low(axis) * pixelSize_[axis];
}

double Geometry::boxLength(std::size_t object, int axis) {
    return body(object).extent(axis) * pixelSize_[axis];
}

Geometry::Ellipse Geometry::ellipse(std::size_t object) {
    if (bodies_.empty()) sumMoments();
    return ellipses_.at(object);
}

double Geometry::perimeter(std::size_t object) {
    if (perimeters_.empty()) walkOutlines();
    return perimeters_[object];
}

double Geometry::circularity(std::size_t object) {
    return std::min(4 * std::numbers::pi * size(object) / (perimeter(object) * perimeter(object)), 1.0);
}

double Geometry::feret(std::size_t object) {
    const double x = hull(object).feretX * pixelSize_[0];
    const double y = hull(object).feretY * pixelSize_[1];
    return std::sqrt(x * x + y * y);
}

double Geometry::solidity(std::size_t object) {
    return static_cast<double>(pixels(object)) / hull(object).pixels;
}

const Geometry::Body& Geometry::body(std::size_t object) {
    if (bodies_.empty()) sumMoments();
    return bodies_[object];
}

const Geometry::Hull& Geometry::hull(std::size_t object) {
    if (hulls_.empty()) findHulls();
    return hulls_[object];
}

void Geometry::sumMoments() {
    const std::size_t count = objects_.count();
    const Buffer bodies = device_.allocateZeroed(count * sizeof(Body));
    const Buffer products = withEllipses_ ? device_.allocateZeroed(count * sizeof(Products)) : Buffer{};
    objects_.sum(flatKernel(device_, "measure/moments.cl", "sum_moments"), bodies, products);
    bodies_ = device_.download<Body>(bodies, count);
    if (!withEllipses_) return;
    ellipses_.resize(count);
    std::ranges::transform(bodies_, device_.download<Products>(products, count), ellipses_.begin(),
                           [this](const Body& body, const Products& own) { return fitEllipse(body, own); });
}

Geometry::Ellipse Geometry::fitEllipse(const Body& body, const Products& products) const {
    // Moving the origin to the box's corner is exact in whole numbers, and leaves little to cancel.
    const std::uint64_t count = body.pixels;
    const auto mean = [&](std::uint64_t sum) { return static_cast<double>(sum) / body.pixels; };
    Covariance covariance;
    for (std::size_t i = 0; i < covariance.size(); ++i) {
        const auto [a, b] = productAxes[i];
        const std::uint64_t alongA = body.sums[a] - count * body.low(a);
        const std::uint64_t alongB = body.sums[b] - count * body.low(b);
        const std::uint64_t product = products[i] - body.sums[a] * body.low(b) - alongB * body.low(a);
        covariance[i] = (mean(product) - mean(alongA) * mean(alongB)) * pixelSize_[a] * pixelSize_[b];
    }
    return objects_.pieces.grid().depth > 1 ? ellipsoidWith(covariance) : ellipseWith(covariance);
}

void Geometry::walkOutlines() {
    /// The twin of Walk in outline.cl.
    struct Walk {
        std::uint32_t stepsAcross, stepsDown, cutCorners;
        std::array<std::uint32_t, 5> position;
    };
    const std::size_t pieces = objects_.objectOfPiece.size();
    const int stepsPerLaunch = device_.isGpuShaped() ? 1 << 16 : 1 << 21;
    const Buffer walks = device_.allocateZeroed(pieces * sizeof(Walk));
    for (bool isUnfinished = true; isUnfinished;) {
        const Buffer unfinished = device_.allocateZeroed(sizeof(int));
        objects_.pieces.launch(flatKernel(device_, "measure/outline.cl", "walk_outlines"), flatItems(pieces),
                               objects_.seeds, static_cast<std::uint32_t>(pieces), stepsPerLaunch, walks,
                               unfinished);
        device_.checkpoint();
        isUnfinished = device_.download<int>(unfinished, 1).front() != 0;
    }
    const auto [width, height, depth] = pixelSize_;
    const double savedByCut = width + height - std::sqrt(width * width + height * height);
    perimeters_.resize(objects_.count());
    auto object = objects_.objectOfPiece.begin();
    for (const Walk& walk : device_.download<Walk>(walks, pieces)) {
        perimeters_[*object++] +=
            walk.stepsAcross * width + walk.stepsDown * height - walk.cutCorners * savedByCut;
    }
}

void Geometry::findHulls() {
    /// The twin of Rows in hull.cl.
    struct Rows {
        std::uint32_t first;
        int top, count;
    };
    const std::size_t count = objects_.count();
    std::vector<Rows> rows(count);
    std::size_t rowCount = 0;
    for (std::size_t object = 0; object < count; ++object) {
        rows[object] = {static_cast<std::uint32_t>(rowCount), static_cast<int>(body(object).low(1)),
                        body(object).extent(1)};
        rowCount += rows[object].count;
    }
    constexpr std::size_t pairBytes = 2 * sizeof(std::int32_t);
    const Grid& grid = objects_.pieces.grid();
    const Buffer rowsOnDevice = device_.upload(rows);
    const Buffer reaches = device_.allocateZeroed(rowCount * pairBytes);
    objects_.launch(flatKernel(device_, "measure/hull.cl", "find_reaches"), grid.items(), rowsOnDevice,
                    reaches);

    const Metric metric(grid, objects_.pieces.image().info().calibration);
    const Buffer hulls = device_.allocate(count * sizeof(Hull));
    device_.launch(flatKernel(device_, "measure/hull.cl", "measure_hulls"), flatItems(count), rowsOnDevice,
                   static_cast<std::uint32_t>(count), grid.width, reaches, metric.weights[0],
                   metric.weights[1], device_.allocate(2 * rowCount * pairBytes), hulls);
    hulls_ = device_.download<Hull>(hulls, count);
}

}  // namespace reticle
