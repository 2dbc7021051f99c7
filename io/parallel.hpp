#pragma once

#include <cstddef>
#include <functional>

namespace reticle {

/// Calls `work` with each index below `count`, on up to `maxThreads` cores, and rethrows the first failure.
void forEachInParallel(std::size_t count, std::size_t maxThreads,
                       const std::function<void(std::size_t)>& work);

}  // namespace reticle
