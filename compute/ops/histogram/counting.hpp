#pragma once

#include <optional>
#include <vector>

#include "compute/pipeline/lazy_image.hpp"
#include "compute/pipeline/parameter.hpp"

namespace reticle {

// These leave out NaN and what a warp filled in, and pool all the planes of the region.

/// The least and greatest finite sample; nothing if there is none.
std::optional<Range> sampleRange(const LazyImage& image, const Region& region);

/// Equal bins over a range, half-open but for the last, as NumPy's.
struct Binning {
    int bins = 256;
    Range range{0, 1};

    /// A bin for each value of 8- and 16-bit data, otherwise 256 bins.
    static Binning forData(SampleType type, Range dataRange);

    /// Where bin `index` starts; `bins` gives the end of the last.
    double edge(int index) const;
};

std::vector<std::int64_t> countSamples(const LazyImage& image, const Region& region, const Binning& binning);

}  // namespace reticle
