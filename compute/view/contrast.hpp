#pragma once

#include "compute/ops/histogram/counting.hpp"

namespace reticle {

struct Histogram {
    /// The least and greatest sample.
    Range extent;
    Binning binning;
    /// Empty for a region without data.
    std::vector<std::int64_t> counts;
};

/// Over the whole range of the region's samples.
Histogram histogramOf(const LazyImage& image, const Region& region);

/// The band that holds all but the darkest and brightest thousandth, so that hot pixels do not darken the
/// picture. It is never empty. `histogram` must be that of the same region, and have data.
Range contrastLimits(const LazyImage& image, const Region& region, const Histogram& histogram);

/// A few evenly spaced planes of one channel, whose contrast stands for the whole stack's.
std::vector<Region> representativePlanes(const Shape& shape, int channel);

}  // namespace reticle
