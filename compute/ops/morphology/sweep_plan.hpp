#pragma once

#include "compute/kernels/footprint.hpp"

namespace reticle {

/// The twin of Stroke in extremes.cl: `count` adjacent rows from (x, y, z) down, or columns from x on.
struct Stroke {
    std::int32_t x, y, z, count;
};

/// The twin of Step in extremes.cl. Its strokes of rows follow the last step's; then come those of columns.
struct SweepStep {
    std::int32_t restarts, rowsEnd, columnsEnd;
};

/// Takes a window's extreme with about one read for each of its rows and one for each of its columns.
///
/// A line holds, for every column of the image, the extreme of the rows read so far. Rows are read widest
/// first, and the result takes in the line at those offsets that the narrower rows to come do not reach.
/// Rows that do not nest in this way restart the line.
struct SweepPlan {
    std::vector<SweepStep> steps;
    std::vector<Stroke> strokes;
    /// The furthest column of the line that is read. None lies to the left.
    int reach = 0;
};

/// Rows are read at multiples of `alignment` columns, of which `maxReach` must be a multiple too.
SweepPlan planSweep(const std::vector<Run>& runs, int alignment, int maxReach);

}  // namespace reticle
