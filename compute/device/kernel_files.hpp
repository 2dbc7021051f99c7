#pragma once

#include <span>
#include <string_view>

namespace reticle {

struct KernelFile {
    /// Relative to compute/.
    std::string_view path;
    std::string_view text;
};

/// Every .cl file, embedded by the build.
std::span<const KernelFile> kernelFiles();

}  // namespace reticle
