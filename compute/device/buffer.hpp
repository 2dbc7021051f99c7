#pragma once

#include <map>

#include "compute/device/device_layer.hpp"

namespace reticle {

/// Shared device memory that returns to its pool with the last copy.
class Buffer {
public:
    Buffer() = default;

    Memory memory() const { return memory_.get(); }
    std::size_t bytes() const { return bytes_; }

private:
    friend class MemoryPool;
    Buffer(std::shared_ptr<OpaqueMemory> memory, std::size_t bytes)
        : memory_(std::move(memory)), bytes_(bytes) {}

    std::shared_ptr<OpaqueMemory> memory_;
    std::size_t bytes_ = 0;
};

/// Reuses allocations, since a driver takes longer to make one than most kernels take to run.
/// Commands run in order, so memory can be handed out again while kernels that use it are still queued.
class MemoryPool : public std::enable_shared_from_this<MemoryPool> {
public:
    explicit MemoryPool(std::shared_ptr<DeviceLayer> layer);
    MemoryPool(const MemoryPool&) = delete;
    MemoryPool& operator=(const MemoryPool&) = delete;
    ~MemoryPool();

    /// Throws OutOfDeviceMemory.
    Buffer allocate(std::size_t bytes);

    /// Idle memory is given back to the driver rather than let the total pass this.
    void setLimit(std::size_t bytes) { limitBytes_ = bytes; }

private:
    void releaseIdleUntil(std::size_t heldBytes);

    std::shared_ptr<DeviceLayer> layer_;
    std::multimap<std::size_t, Memory> idle_;
    std::size_t heldBytes_ = 0;
    std::size_t limitBytes_;
    std::size_t maxAllocationBytes_;
};

}  // namespace reticle
