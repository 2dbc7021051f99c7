#pragma once

#include <optional>
#include <vector>

#include "compute/ops/histogram/binning.hpp"
#include "compute/ops/histogram/selection.hpp"

namespace reticle {

// These leave out NaN and what a warp filled in. Those that take a region pool all its planes.

/// The least and greatest finite sample; nothing if there is none.
std::optional<Range> sampleRange(const LazyImage& image, const Region& region);
std::vector<std::optional<Range>> sampleRanges(const Selection& selection);

std::vector<std::int64_t> countSamples(const LazyImage& image, const Region& region, const Binning& binning);

/// The bins of each cell of each result.
std::vector<std::int64_t> countSamples(const Selection& selection, const BinRule& rule);

/// Cuts whole planes into runs, in storage order, whose counts take little memory.
void forEachRunOfPlanes(const Region& planes, std::int64_t binsPerPlane,
                        const std::function<void(const Region&)>& visit);

/// Leaves the 64-bit counts on the device, and does not wait for them.
Buffer countOnDevice(const LazyImage& image, const Region& region, const Binning& binning);
Buffer countOnDevice(const Selection& selection, const BinRule& rule);

}  // namespace reticle
