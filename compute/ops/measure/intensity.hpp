#pragma once

#include "compute/ops/measure/objects.hpp"

namespace reticle {

/// Of the samples under one object, NaN left out. All are NaN where that leaves none.
struct Intensity {
    double mean;
    /// Of the population: the squares are divided by their number.
    double deviation;
    double min;
    double max;
    double sum;
    /// The last three again, exactly, for samples that are whole numbers.
    std::int64_t wholeMin;
    std::int64_t wholeMax;
    std::int64_t wholeSum;
};

/// `channel` has the slices and frames of the objects' image. The results are the same on every device.
std::vector<Intensity> intensitiesOf(const Objects& objects, const DeviceImage& channel);

}  // namespace reticle
