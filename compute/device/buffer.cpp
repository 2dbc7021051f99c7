#include "compute/device/buffer.hpp"

#include <algorithm>

#include "compute/base/arithmetic.hpp"
#include "compute/base/error.hpp"
#include "compute/base/text.hpp"

namespace reticle {

MemoryPool::MemoryPool(std::shared_ptr<DeviceLayer> layer)
    : layer_(std::move(layer)),
      limitBytes_(layer_->limits().memoryBytes),
      maxAllocationBytes_(layer_->limits().maxAllocationBytes) {}

MemoryPool::~MemoryPool() {
    releaseIdleUntil(0);
}

Buffer MemoryPool::allocate(std::size_t bytes) {
    std::size_t capacity = roundUp(std::max<std::size_t>(bytes, 1), 512);
    Memory memory = nullptr;

    const auto fit = idle_.lower_bound(capacity);
    if (fit != idle_.end() && fit->first <= capacity + capacity / 4) {
        std::tie(capacity, memory) = *fit;
        idle_.erase(fit);
    } else if (capacity <= maxAllocationBytes_) {
        releaseIdleUntil(limitBytes_ - std::min(capacity, limitBytes_));
        memory = layer_->allocate(capacity);
        if (memory == nullptr) {
            releaseIdleUntil(0);
            memory = layer_->allocate(capacity);
        }
        if (memory != nullptr) heldBytes_ += capacity;
    }
    if (memory == nullptr) {
        throw OutOfDeviceMemory(concat("the device has no room for ", formatBytes(static_cast<double>(bytes)),
                                       " in one piece. Crop the image, or choose a device with more memory"));
    }
    const auto giveBack = [pool = shared_from_this(), capacity](Memory idle) {
        pool->idle_.emplace(capacity, idle);
    };
    return {{memory, giveBack}, bytes};
}

void MemoryPool::releaseIdleUntil(std::size_t heldBytes) {
    while (heldBytes_ > heldBytes && !idle_.empty()) {
        const auto largest = std::prev(idle_.end());
        layer_->release(largest->second);
        heldBytes_ -= largest->first;
        idle_.erase(largest);
    }
}

}  // namespace reticle
