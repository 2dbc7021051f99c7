#pragma once

#include "compute/ops/histogram/selection.hpp"

namespace reticle {

/// A histogram whose first and last bins are not empty. Bin i stands for the value first + i × step.
struct Distribution {
    std::vector<std::int64_t> counts;
    double first = 0;
    double step = 1;
    /// The least sample.
    double least = 0;
    /// The samples are whole numbers, and each has a bin.
    bool isDiscrete = false;

    double valueOf(std::size_t bin) const { return first + static_cast<double>(bin) * step; }
};

/// Visits that of each result in turn, with a bin for each value of integers that span at most 65,536, and
/// otherwise `bins`. A result without samples has no counts.
void forEachDistribution(const Selection& selection, int bins,
                         const std::function<void(const Distribution&)>& visit);

/// Of the samples in a run of bins.
struct Moments {
    double count = 0;
    double mean = 0;
    double variance = 0;
};

Moments momentsOf(const Distribution& distribution, std::size_t begin, std::size_t end);

// Bright objects are what lies above these levels, which are scikit-image's. They need two bins or more.
double otsuLevel(const Distribution& distribution);
double liLevel(const Distribution& distribution);
double triangleLevel(const Distribution& distribution);

/// How many deviations of the background lie between its mean and that of the objects.
/// Any level splits Gaussian noise with a contrast under about 3.
double contrastAt(const Distribution& distribution, double level, bool objectsAreDark);

}  // namespace reticle
