#pragma once

#include "compute/ops/histogram/selection.hpp"

namespace reticle {

/// Of the samples that are not NaN. Without any, all but the count are NaN.
struct Summary {
    std::int64_t count = 0;
    double mean = NAN;
    /// Divided by the count, as NumPy's.
    double deviation = NAN;
    double min = NAN;
    double max = NAN;
    /// Exact; of an even count, the mean of the middle two.
    double median = NAN;
};

/// One for each result.
std::vector<Summary> summarize(const Selection& selection);

}  // namespace reticle
