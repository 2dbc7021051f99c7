#pragma once

#include "tests/support/images.hpp"

namespace reticle::test {

enum class Tolerance {
    exact,
    /// One level for integers, and 1e-5 of the largest magnitude for floats.
    rounding,
};

/// What a step should give.
struct Expectation {
    Shape shape;
    SampleType type = SampleType::u8;
    Tolerance tolerance = Tolerance::exact;
    /// Unrounded. Nothing where more than one answer is right, as at a tie of nearest neighbours.
    std::function<std::optional<Exact>(int x, int y, PlaneIndex plane)> at;
    /// For a step that makes one. Its whole numbers must be equal, and the others within the tolerance.
    std::function<Table()> table;
};

Expectation expectEqualTo(const ImagePtr& image, Tolerance tolerance = Tolerance::exact);

struct Position {
    int x;
    int y;
    PlaneIndex plane;
};

std::vector<Position> positionsIn(const Region& region);

// These describe the first difference, and give an empty text where there is none.
std::string differenceAt(const std::vector<Position>& positions, const HostImage& actual,
                         const Expectation& expected);
std::string difference(const HostImage& actual, const Expectation& expected);
std::string difference(const Table& actual, const Table& expected, Tolerance tolerance);

}  // namespace reticle::test
