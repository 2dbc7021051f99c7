#include "compute/ops/median/window_members.hpp"

#include <limits>
#include <optional>

namespace reticle {
namespace {

/// The weights with a limit that parts the footprint's cells from all others, if there is one.
std::optional<Quadric> withExactLimit(Quadric weights, const Footprint& footprint) {
    const auto valueAt = [&](std::int64_t x, std::int64_t y, std::int64_t z) {
        return weights.x * x * x + weights.y * y * y + weights.z * z * z;
    };
    const Halo halo = footprint.halo();
    std::int64_t greatestInside = 0;
    std::int64_t leastOutside = std::numeric_limits<std::int64_t>::max();
    // The tiles of a flat window have no other slices to tell apart.
    for (int z = 0; z <= (halo.z > 0 ? halo.z + 1 : 0); ++z) {
        for (int y = 0; y <= halo.y + 1; ++y) {
            const int half = footprint.halfWidth(y, z);
            if (half >= 0) greatestInside = std::max(greatestInside, valueAt(half, y, z));
            leastOutside = std::min(leastOutside, valueAt(half + 1, y, z));
        }
    }
    if (greatestInside >= leastOutside) return std::nullopt;
    weights.limit = static_cast<std::int32_t>(greatestInside);
    return weights;
}

/// The ellipsoid's equation in whole numbers, as large as they can be without overflow anywhere in the tile.
Quadric weightsOf(const Footprint& footprint, Extent tile) {
    const auto weight = [](double radius) { return radius < 1 ? 2 : 1 / (radius * radius); };
    const auto farthest = [&](int side, double radius) {
        return (side + radius) * (side + radius) * weight(radius);
    };
    const auto [x, y, z] = footprint.radii;
    const double scale = std::numeric_limits<std::int32_t>::max() /
                         (farthest(tile.x, x) + farthest(tile.y, y) + farthest(tile.z, z));
    const auto scaled = [&](double radius) { return static_cast<std::int32_t>(scale * weight(radius)); };
    return {scaled(x), scaled(y), scaled(z), 0};
}

}  // namespace

Membership membershipOf(const Footprint& footprint, Extent tile) {
    using enum Membership::Test;
    if (footprint.form == Footprint::Form::box) return {box};
    if (footprint.halo().z == 0) {
        if (const auto circle = withExactLimit({1, 1, 0, 0}, footprint)) return {disk, *circle};
    }
    if (const auto quadric = withExactLimit(weightsOf(footprint, tile), footprint))
        return {ellipsoid, *quadric};
    return {rowTable};
}

std::vector<std::int32_t> rowWidthsOf(const Footprint& footprint) {
    std::vector<std::int32_t> widths;
    for (int z = 0; z <= footprint.halo().z + 1; ++z) {
        for (int y = 0; y <= footprint.halo().y + 1; ++y) widths.push_back(footprint.halfWidth(y, z) + 1);
    }
    return widths;
}

}  // namespace reticle
