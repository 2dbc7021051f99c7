#include "compute/ops/warps/matrix_warp.hpp"

#include "compute/base/error.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/warps/matrix.hpp"

namespace reticle {
namespace {

/// The twin of Mapping in mapping.cl.
struct Mapping {
    std::array<std::uint64_t, 9> exact;
    std::array<float, 6> rough;
};

constexpr int affineFractionBits = 40;
constexpr int projectiveFractionBits = 56;

Mapping mappingOf(Matrix3 matrix, Interpolation interpolation, int fractionBits) {
    if (interpolation == Interpolation::nearest) {
        // Ties go up despite rounding, as they do at the edges of a ValidArea.
        for (int i = 0; i < 6; ++i) matrix[i] += (0.5 + 1e-7) * matrix[6 + i % 3];
    }
    Mapping mapping{};
    for (std::size_t i = 0; i < matrix.size(); ++i) {
        const double wrapped = std::fmod(std::round(std::ldexp(std::abs(matrix[i]), fractionBits)), 0x1p64);
        mapping.exact[i] = static_cast<std::uint64_t>(wrapped) * (matrix[i] < 0 ? ~0ULL : 1);
        if (i < mapping.rough.size())
            mapping.rough[i] = static_cast<float>(std::ldexp(matrix[i], fractionBits));
    }
    return mapping;
}

/// Scaled so that the largest w of any output pixel is 1.
Matrix3 normalised(Matrix3 matrix, const Shape& output) {
    double largest = 0;
    for (const Homogeneous& corner : mappedCorners(matrix, output.region()))
        largest = std::max(largest, std::abs(corner[2]));
    if (largest > 0) {
        for (double& entry : matrix) entry /= largest;
    }
    return matrix;
}

/// The largest numerator of any output pixel, or of a tile that reaches past them.
double furthestReach(const Matrix3& matrix, const Shape& output) {
    double furthest = 0;
    for (const auto& [x, y, w] : mappedCorners(matrix, output.region().grown({64, 64})))
        furthest = std::max({furthest, std::abs(x), std::abs(y)});
    return furthest;
}

/// What is left of a convex polygon where the dot product with `side` is not negative.
std::vector<Homogeneous> clipped(const std::vector<Homogeneous>& polygon, const Homogeneous& side) {
    const auto distance = [&](const Homogeneous& p) {
        return p[0] * side[0] + p[1] * side[1] + p[2] * side[2];
    };
    std::vector<Homogeneous> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const Homogeneous& from = polygon[i];
        const Homogeneous& to = polygon[(i + 1) % polygon.size()];
        if (distance(from) >= 0) kept.push_back(from);
        if ((distance(from) >= 0) == (distance(to) >= 0)) continue;
        const double share = distance(from) / (distance(from) - distance(to));
        kept.push_back({std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share),
                        std::lerp(from[2], to[2], share)});
    }
    return kept;
}

/// The sides of an output pixel at the input's centre. Where they are not at right angles in the specimen,
/// no two lengths describe it, and they are scaled to keep areas right.
Calibration warpedCalibration(const ImageInfo& input, const Matrix3& m) {
    Calibration calibration = input.calibration;
    const std::optional<Matrix3> forward = inverseOf(m);
    if (!calibration.isCalibrated() || !forward) return calibration;

    const double x = (input.shape.width - 1) / 2.0;
    const double y = (input.shape.height - 1) / 2.0;
    const double perW = isAffine(m) ? 1 / m[8] : mapped(*forward, x, y)[2];
    const auto side = [&](int axis) {
        return std::array{(m[axis] - x * m[6 + axis]) * perW * input.calibration.pixelSize[0],
                          (m[3 + axis] - y * m[6 + axis]) * perW * input.calibration.pixelSize[1]};
    };
    const std::array across = side(0);
    const std::array down = side(1);
    const std::array lengths{std::hypot(across[0], across[1]), std::hypot(down[0], down[1])};
    const double sine = std::abs(across[0] * down[1] - across[1] * down[0]) / (lengths[0] * lengths[1]);
    if (!std::isnormal(sine)) return calibration;
    for (int axis = 0; axis < 2; ++axis) {
        // A rotation must not turn 0.2 into 0.19999999999999998.
        const double length = lengths[axis] * std::sqrt(sine);
        if (std::abs(length / calibration.pixelSize[axis] - 1) > 1e-12) calibration.pixelSize[axis] = length;
    }
    return calibration;
}

struct Tiles {
    KernelSpec spec;
    /// The pixels of a work-group.
    Extent size;
};

Tiles tilesFor(const Device& device, const Sampling& sampling, SampleType type) {
    if (!device.isGpuShaped()) {
        const Patches patches(device);
        return {patches.kernel(sampling, "ops/warps/warp_patches.cl", "warp_patches", type), patches.size};
    }
    const int bytes = bytesPerSample(type);
    Tiles tiles{sampling.kernel("ops/warps/warp_tiles.cl", "warp_tiles", {32, bytes <= 4 ? 4 : 2}, type),
                {bytes <= 4 ? 64 : 32, bytes <= 2 ? 64 : 32}};
    // Room for the box of a tile turned by 45°.
    const int side = static_cast<int>(std::ceil((tiles.size.x + tiles.size.y) / std::sqrt(2))) + 5;
    const int chunks = side * ((divideUp(side * bytes, 16) + 1) | 1);
    tiles.spec.scratchBytes = 16 * chunks;
    tiles.spec.defines.insert(tiles.spec.defines.end(),
                              {{"TILE_COLUMNS", tiles.size.x}, {"TILE_ROWS", tiles.size.y}});
    return tiles;
}

/// The twin of Slant in warp_tiles.cl. Zeros spare nothing.
using Slant = std::array<float, 4>;

Slant slantOf(const Matrix3& outputToInput, Extent tile, SampleType type) {
    const std::optional<Matrix3> forward = inverseOf(outputToInput);
    Slant slant{};
    if (!forward || !isAffine(outputToInput)) return slant;
    // From a position to its furthest tap, and the middle position's own fraction.
    constexpr double spare = 3.01;
    const double halfChunk = 8.0 / bytesPerSample(type);
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const double byX = (*forward)[3 * axis];
        const double byY = (*forward)[3 * axis + 1];
        const double reach =
            (axis == 0 ? tile.x : tile.y) / 2.0 + std::abs(byX) * (halfChunk + spare) + std::abs(byY) * spare;
        slant[2 * axis] = static_cast<float>(byX / reach);
        slant[2 * axis + 1] = static_cast<float>(byY / reach);
    }
    return slant;
}

}  // namespace

ImageInfo warpedInfo(const ImageInfo& input, const Shape& shape, const Matrix3& outputToInput, double fill) {
    ImageInfo output = input;
    output.shape = shape;
    output.calibration = warpedCalibration(input, outputToInput);
    output.validArea = input.validArea.warped(outputToInput, input.shape, shape, fill);
    return output;
}

MatrixWarp::MatrixWarp(const ImageInfo& input, const Shape& shape, const Matrix3& outputToInput,
                       Sampling sampling)
    : Stage(warpedInfo(input, shape, outputToInput, sampling.fill), Role::general),
      input_(input),
      matrix_(normalised(outputToInput, shape)),
      sampling_(sampling) {
    // Beyond this, the kernels' rough quotients would be too rough.
    if (furthestReach(matrix_, shape) > 0x1p28 ||
        !std::ranges::all_of(matrix_, [](double v) { return std::isfinite(v); }))
        throw UsageError("it shrinks or moves the image by millions of pixels. Check the numbers");
    // Quarter turns and whole shifts only move pixels, which then keep every bit.
    if (isAffine(matrix_) &&
        std::ranges::all_of(matrix_, [](double entry) { return entry == std::round(entry); }))
        sampling_.interpolation = Interpolation::nearest;
}

Region MatrixWarp::pixelsFor(const Region& output) const {
    const std::array corners = mappedCorners(matrix_, output);
    std::vector<Homogeneous> polygon(corners.begin(), corners.end());
    const std::array<double, 2> size{1.0 * input_.shape.width, 1.0 * input_.shape.height};
    for (const Homogeneous& side : {Homogeneous{1, 0, 1}, {0, 1, 1}, {-1, 0, size[0]}, {0, -1, size[1]}})
        polygon = clipped(polygon, side);

    std::array<double, 2> low = size;
    std::array<double, 2> high{0, 0};
    for (const Homogeneous& corner : polygon) {
        for (int axis = 0; axis < 2 && corner[2] > 0; ++axis) {
            low[axis] = std::min(low[axis], corner[axis] / corner[2]);
            high[axis] = std::max(high[axis], corner[axis] / corner[2]);
        }
    }
    return output.with(&Region::x, pixelsUnder(low[0], high[0], input_.shape.width))
        .with(&Region::y, pixelsUnder(low[1], high[1], input_.shape.height));
}

Region MatrixWarp::inputRegion(std::size_t /*input*/, const Region& output) const {
    return regionWithHalo(input_, pixelsFor(output), sampling_.halo());
}

void MatrixWarp::compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) {
    if (!spans_) spans_ = validSpans(device, info());
    const DeviceImage input = sampling_.extended(device, inputs.front(), pixelsFor(output.region()));

    // Division also serves affine maps that reach too far for fixed point, or that wide types need finer.
    const bool needsFinePositions = sampling_.interpolation != Interpolation::nearest &&
                                    realTypeFor(device, input.type()) == SampleType::f64;
    const bool isProjective = !isAffine(matrix_) || needsFinePositions ||
                              furthestReach(matrix_, info().shape) > 1.5 * longestWarpSide;
    const Mapping mapping = mappingOf(matrix_, sampling_.interpolation,
                                      isProjective ? projectiveFractionBits : affineFractionBits);
    Tiles tiles = tilesFor(device, sampling_, input.type());
    tiles.spec.defines.emplace_back("IS_PROJECTIVE", isProjective);

    const double cost = (isProjective ? 150 : 40) * sampling_.halo().x * (device.isGpuShaped() ? 1 : 2);
    const auto launch = [&](const Region& part) {
        KernelArguments arguments;
        arguments.add(input.view(part.with(&Region::x, input.region().x).with(&Region::y, input.region().y)));
        arguments.add(output.view(part));
        arguments.add(mapping);
        arguments.add(*spans_);
        addSample(arguments, input.type(), sampling_.fill);
        if (device.isGpuShaped()) arguments.add(slantOf(matrix_, tiles.size, input.type()));
        const Extent groups = stripItems(output.view(part), tiles.size.x, tiles.size.y);
        device.launchWith(
            tiles.spec, {groups.x * tiles.spec.group.x, groups.y * tiles.spec.group.y, groups.z}, arguments);
    };
    forEachLaunch(device, output.region(), cost, launch, tiles.size.y);
}

}  // namespace reticle
