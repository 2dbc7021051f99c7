#pragma once

#include <list>
#include <optional>

#include "compute/base/hash.hpp"
#include "compute/device/device_image.hpp"

namespace reticle {

/// Computed regions by their image's key. The least recently used go first.
class ResultCache {
public:
    explicit ResultCache(std::size_t budgetBytes) : budgetBytes_(budgetBytes) {}

    /// A view of a stored region that contains `region`.
    std::optional<DeviceImage> find(Hash key, const Region& region);
    void store(Hash key, const DeviceImage& image);
    void remove(Hash key) {
        entries_.remove_if([&](const Entry& entry) { return entry.key == key; });
    }
    void clear() { entries_.clear(); }

private:
    struct Entry {
        Hash key;
        DeviceImage image;
    };

    std::size_t budgetBytes_;
    /// Most recently used first.
    std::list<Entry> entries_;
};

}  // namespace reticle
