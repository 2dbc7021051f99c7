#pragma once

#include <cstddef>

namespace reticle {

/// Copies `count` samples of `sampleBytes` each, from every `fromStep`th place to every `toStep`th.
void copyStrided(const std::byte* from, int fromStep, std::byte* to, int toStep, int count, int sampleBytes);

}  // namespace reticle
