#pragma once

#include <optional>
#include <string>

namespace reticle {

/// Compiled kernels on disk. A missing, damaged or unwritable entry only costs a compilation.
class KernelCache {
public:
    /// An empty folder takes the user's cache folder.
    explicit KernelCache(const std::string& folder);

    /// `key` is everything that the binary depends on.
    std::optional<std::string> find(const std::string& key) const;
    void store(const std::string& key, const std::string& binary) const;

private:
    std::string entryPath(const std::string& key) const;

    std::string folder_;
};

}  // namespace reticle
