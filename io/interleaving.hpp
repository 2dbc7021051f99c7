#pragma once

#include "compute/image/host_view.hpp"

namespace reticle {

/// Copies `count` samples of `sampleBytes` each, from every `fromStep`th place to every `toStep`th.
void copyStrided(const std::byte* from, int fromStep, std::byte* to, int toStep, int count, int sampleBytes);

/// Fills row `y` of each channel of `planes`, from the first samples of pixels that have `pixelSamples`.
void deinterleaveRow(const std::byte* pixels, int pixelSamples, const HostView& planes, int y);

/// Makes pixels of row `y` of the channels of `planes`.
void interleaveRow(const HostView& planes, int y, std::byte* pixels);

}  // namespace reticle
