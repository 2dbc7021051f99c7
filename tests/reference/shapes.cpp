#include "tests/reference/shapes.hpp"

#include <numbers>
#include <set>

namespace reticle::test {
namespace {

using Point = std::pair<int, int>;

/// The corners of the pixels' sides that face outwards, as arrows that go clockwise.
std::multimap<Point, Point> outlineArrows(const Voxels& object) {
    std::set<Point> pixels;
    for (const auto [x, y, z] : object) pixels.insert({x, y});
    std::multimap<Point, Point> arrows;
    for (const auto& [x, y] : pixels) {
        if (!pixels.contains({x, y - 1})) arrows.insert({{x, y}, {1, 0}});
        if (!pixels.contains({x + 1, y})) arrows.insert({{x + 1, y}, {0, 1}});
        if (!pixels.contains({x, y + 1})) arrows.insert({{x + 1, y + 1}, {-1, 0}});
        if (!pixels.contains({x - 1, y})) arrows.insert({{x, y + 1}, {0, -1}});
    }
    return arrows;
}

/// Takes the arrows of one loop away, and gives its straight sides.
std::vector<Point> takeLoop(std::multimap<Point, Point>& arrows, Point start) {
    std::vector<Point> sides;
    Point at = start;
    Point heading{0, 1};
    for (;;) {
        const auto [first, last] = arrows.equal_range(at);
        // Turning left where two arrows meet keeps diagonal neighbours together.
        auto next = last;
        for (const Point& wanted :
             {Point{-heading.second, heading.first}, heading, Point{heading.second, -heading.first}}) {
            const auto found =
                std::find_if(first, last, [&](const auto& arrow) { return arrow.second == wanted; });
            if (found != last && !(sides.empty() && wanted != heading)) next = found;
        }
        if (!sides.empty() && at == start && heading == Point{1, 0}) return sides;
        if (next == last) return sides;
        if (sides.empty() || next->second != heading) sides.emplace_back();
        heading = next->second;
        sides.back() = {sides.back().first + heading.first, sides.back().second + heading.second};
        at = {at.first + heading.first, at.second + heading.second};
        arrows.erase(next);
    }
}

std::int64_t cross(Point origin, Point a, Point b) {
    return std::int64_t{a.first - origin.first} * (b.second - origin.second) -
           std::int64_t{a.second - origin.second} * (b.first - origin.first);
}

/// By gift wrapping, around each pixel's `offsets` in doubled coordinates.
std::vector<Point> hullOf(const Voxels& object, std::initializer_list<Point> offsets) {
    std::vector<Point> points;
    for (const auto [x, y, z] : object) {
        for (const auto& [dx, dy] : offsets) points.emplace_back(2 * x + dx, 2 * y + dy);
    }
    std::vector<Point> hull{std::ranges::min(points)};
    for (;;) {
        const Point from = hull.back();
        const auto away = [&](Point p) {
            return std::abs(p.first - from.first) + std::abs(p.second - from.second);
        };
        Point next = from;
        for (const Point& point : points) {
            const std::int64_t turn = cross(from, next, point);
            if (turn < 0 || (turn == 0 && away(point) > away(next))) next = point;
        }
        if (next == hull.front()) return hull;
        hull.push_back(next);
    }
}

}  // namespace

double perimeterOf(const Voxels& object, const Calibration& calibration) {
    const auto [width, height, depth] = calibration.pixelSize;
    std::multimap<Point, Point> arrows = outlineArrows(object);
    double perimeter = 0;
    // Pixels come in raster order, so a loop is entered at its first side that goes down.
    for (const auto [x, y, z] : object) {
        const std::vector<Point> sides = takeLoop(arrows, {x + 1, y});
        double length = 0;
        std::int64_t enclosed = 0;
        int across = 0;
        bool hasCut = false;
        for (const auto& [dx, dy] : sides) {
            hasCut = std::abs(dx + dy) > 1 || !hasCut;
            length += std::abs(dx) * width + std::abs(dy) * height;
            if (hasCut) length -= width + height - std::hypot(width, height);
            enclosed += (across += dx) * dy;
        }
        if (enclosed > 0) perimeter += length;
    }
    return perimeter;
}

double feretOf(const Voxels& object, const Calibration& calibration) {
    const std::vector<Point> hull = hullOf(object, {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}});
    double longest = 0;
    for (const Point& a : hull) {
        for (const Point& b : hull) {
            longest = std::max(longest, std::hypot((a.first - b.first) * calibration.pixelSize[0],
                                                   (a.second - b.second) * calibration.pixelSize[1]));
        }
    }
    return longest / 2;
}

double solidityOf(const Voxels& object) {
    const std::vector<Point> hull = hullOf(object, {{-1, 0}, {1, 0}, {0, -1}, {0, 1}});
    const auto [left, right] = std::ranges::minmax(object, {}, &Voxel::x);
    int covered = 0;
    for (int y = object.front().y; y <= object.back().y; ++y) {
        for (int x = left.x; x <= right.x; ++x) {
            bool isInside = true;
            for (std::size_t i = 0; i < hull.size(); ++i) {
                isInside = isInside && cross(hull[i], hull[(i + 1) % hull.size()], {2 * x, 2 * y}) >= 0;
            }
            covered += isInside ? 1 : 0;
        }
    }
    return static_cast<double>(object.size()) / covered;
}

std::pair<std::array<double, 3>, double> principalAxesOf(const Voxels& object,
                                                         const Calibration& calibration) {
    constexpr std::array axes{&Voxel::x, &Voxel::y, &Voxel::z};
    const auto count = static_cast<Exact>(object.size());
    std::array<std::array<Exact, 3>, 3> matrix{};
    for (int i = 0; i < 9; ++i) {
        const int a = i / 3;
        const int b = i % 3;
        Exact sumA = 0;
        Exact sumB = 0;
        Exact products = 0;
        for (const Voxel& v : object) {
            sumA += v.*axes[a];
            sumB += v.*axes[b];
            products += v.*axes[a] * v.*axes[b];
        }
        matrix[a][b] = (count * products - sumA * sumB) / (count * count) * calibration.pixelSize[a] *
                       calibration.pixelSize[b];
    }
    const auto angleIn = [&](int a, int b) {
        return std::atan2(2 * matrix[a][b], matrix[a][a] - matrix[b][b]) / 2;
    };
    const auto degrees = static_cast<double>(angleIn(0, 1) * 180 / std::numbers::pi);

    // Jacobi's rotations.
    for (int turn = 0; turn < 30; ++turn) {
        const int a = turn % 3 == 2 ? 1 : 0;
        const int b = turn % 3 == 0 ? 1 : 2;
        const Exact cosine = std::cos(angleIn(a, b));
        const Exact sine = std::sin(angleIn(a, b));
        const auto rotate = [&](Exact& p, Exact& q) {
            std::tie(p, q) = std::pair{cosine * p + sine * q, cosine * q - sine * p};
        };
        for (auto& row : matrix) rotate(row[a], row[b]);
        for (int column = 0; column < 3; ++column) rotate(matrix[a][column], matrix[b][column]);
    }
    std::array<double, 3> variances{};
    for (int axis = 0; axis < 3; ++axis)
        variances[axis] = matrix[axis][axis] > 1e-12 ? static_cast<double>(matrix[axis][axis]) : 0;
    std::ranges::sort(variances, std::greater{});
    return {variances, degrees};
}

}  // namespace reticle::test
