#include "compute/pipeline/result_cache.hpp"

#include <utility>

namespace reticle {

std::optional<DeviceImage> ResultCache::find(Hash key, const Region& region) {
    const auto entry = std::ranges::find_if(entries_, [&](const Entry& candidate) {
        return candidate.key == key && candidate.image.region().contains(region);
    });
    if (entry == entries_.end()) return std::nullopt;
    entries_.splice(entries_.begin(), entries_, entry);
    return entry->image.view(region);
}

void ResultCache::store(Hash key, const DeviceImage& image) {
    // Beyond this, searching would cost more than the small regions are worth.
    constexpr std::size_t maxEntries = 1024;

    entries_.remove_if(
        [&](const Entry& old) { return old.key == key && image.region().contains(old.image.region()); });
    entries_.push_front({key, image});

    std::size_t bytes = 0;
    std::size_t count = 0;
    bool hasOversized = false;
    entries_.remove_if([&](const Entry& entry) {
        // One result that could not be cut to fit stays, or it would be computed again for each tile that is
        // read.
        const std::size_t own = entry.image.buffer().bytes();
        if (own > budgetBytes_) return std::exchange(hasOversized, true) || bytes > budgetBytes_;
        bytes += own;
        return bytes > budgetBytes_ || ++count > maxEntries;
    });
}

}  // namespace reticle
