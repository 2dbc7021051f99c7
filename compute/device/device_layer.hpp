#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace reticle {

enum class DeviceKind { gpu, cpu };

struct DeviceInfo {
    /// "cuda:N" or "opencl:N".
    std::string id;
    std::string name;
    DeviceKind kind = DeviceKind::gpu;
    /// A GPU that shares the host's memory, which is slower than a card.
    bool integrated = false;
};

struct DeviceLimits {
    /// Which loop structures and lanes kernels take.
    DeviceKind shape = DeviceKind::gpu;
    int computeUnits = 1;
    int maxGroupSize = 1;
    /// The most that one work-group can have.
    int localMemoryBytes = 0;
    /// The width of a CPU's vector registers; on a GPU, of its widest load.
    int vectorBytes = 16;
    /// NVIDIA's compute capability, such as 90, where kernels may use inline PTX; otherwise 0.
    int ptxArchitecture = 0;
    std::size_t memoryBytes = 0;
    std::size_t maxAllocationBytes = 0;
    bool hasDoubles = false;
};

/// A layer's own handle of an allocation.
using Memory = struct OpaqueMemory*;

struct Extent {
    int x = 1;
    int y = 1;
    int z = 1;
};

/// What a layer must know to call a program's kernel.
struct EntryPoint {
    std::string name;
    Extent group;
    int scratchBytes = 0;
};

/// Points at the bytes of one kernel argument, which for memory are those of its handle.
struct RawArgument {
    const void* data;
    std::size_t size;
};

/// Rows that lie `pitch` bytes apart on the device and without gaps in a staging area.
struct RowBlock {
    Memory memory;
    std::size_t offset;
    std::size_t pitch;
    std::size_t rowBytes;
    std::size_t rows;
    std::size_t stagingOffset;
};

enum class Direction { toDevice, toHost };

/// A compiled kernel.
class Program {
public:
    virtual ~Program() = default;
    virtual std::string binary() const = 0;
    virtual void launch(Extent groups, std::span<const RawArgument> arguments) = 0;
};

/// What CUDA and OpenCL each supply. Calls take effect in order; failures throw a DeviceError.
class DeviceLayer {
public:
    static constexpr int stagingSlots = 2;
    static constexpr std::size_t stagingBytes = std::size_t{8} << 20;

    virtual ~DeviceLayer() = default;

    virtual DeviceLimits limits() const = 0;

    /// Null when the memory is exhausted.
    virtual Memory allocate(std::size_t bytes) = 0;
    virtual void release(Memory memory) noexcept = 0;
    virtual void zero(Memory memory, std::size_t bytes) = 0;
    virtual void copy(Memory from, Memory to, std::size_t bytes) = 0;

    /// These two are done with the host memory when they return.
    virtual void write(Memory memory, std::span<const std::byte> bytes) = 0;
    virtual void read(Memory memory, std::span<std::byte> bytes) = 0;

    /// Pinned host memory of stagingBytes. Waits for the slot's last transfer.
    virtual std::byte* staging(int slot) = 0;
    virtual void transfer(Direction direction, int slot, std::span<const RowBlock> blocks) = 0;

    /// Calls `access` with the memory's own address, or returns false if the host cannot reach it.
    virtual bool accessInPlace(Memory memory, const std::function<void(std::byte*)>& access) = 0;

    /// The kernel file that maps the dialect to this layer.
    virtual std::string preludeFile() const = 0;
    /// What a binary depends on besides its text.
    virtual std::string compilerIdentity() const = 0;
    virtual std::unique_ptr<Program> compile(const std::string& text, const EntryPoint& entry) = 0;
    virtual std::unique_ptr<Program> load(const std::string& binary, const EntryPoint& entry) = 0;
    /// A binary for load(). It may run on another thread, and does not hold up running kernels.
    virtual std::string compileAside(const std::string& text, const EntryPoint& entry) = 0;

    virtual void finish() = 0;

    /// Seconds from the first to the last command that `work` enqueues.
    virtual double time(const std::function<void()>& work) = 0;
};

/// CUDA or OpenCL as a whole. Both functions throw a DeviceError that says what to install.
struct BackEnd {
    std::vector<DeviceInfo> (*list)();
    std::unique_ptr<DeviceLayer> (*open)(int index);
};

}  // namespace reticle
