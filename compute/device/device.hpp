#pragma once

#include <cstring>

#include "compute/device/device_image.hpp"
#include "compute/device/program_store.hpp"

namespace reticle {

struct DeviceOptions {
    /// Where compiled kernels are kept. Empty takes the user's cache folder.
    std::string kernelCacheFolder;
    /// Runs the kernels that a GPU would, with a small GPU's limits. It lets a CPU test them.
    bool imitateGpu = false;
    /// For interactive use: see Device::isReady().
    bool buildsInBackground = false;
    /// Is given the body of each program before it is built.
    std::function<void(const std::string& body)> onProgram;
};

/// A kernel's arguments in the form that layers take.
class KernelArguments {
public:
    /// Fills an INPUT or OUTPUT parameter.
    void add(const DeviceImage& image) {
        add(image.buffer());
        add(image.layout());
    }
    void add(const Buffer& buffer) { add(buffer.memory()); }

    /// A number, or a struct of numbers whose twin is in the kernel. Pass a bool as an int.
    template <class T>
        requires(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>)
    void add(const T& value) {
        values_.emplace_back(reinterpret_cast<const char*>(&value),
                             sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    }

    std::vector<RawArgument> raw() const;

private:
    std::vector<std::string> values_;
};

/// One CUDA or OpenCL device with its pooled memory and compiled kernels. Use it from one thread.
class Device {
public:
    Device(DeviceInfo info, std::unique_ptr<DeviceLayer> layer, DeviceOptions options);
    ~Device();

    const DeviceInfo& info() const { return info_; }
    const DeviceLimits& limits() const { return limits_; }
    bool isGpuShaped() const { return limits_.shape == DeviceKind::gpu; }
    DeviceLayer& layer() { return *layer_; }

    /// The bytes start undefined.
    Buffer allocate(std::size_t bytes) { return pool_->allocate(bytes); }
    Buffer allocateZeroed(std::size_t bytes);
    void setMemoryLimit(std::size_t bytes) { pool_->setLimit(bytes); }

    template <class T>
    Buffer upload(const std::vector<T>& values) {
        Buffer buffer = allocate(values.size() * sizeof(T));
        layer_->write(buffer.memory(), std::as_bytes(std::span(values)));
        return buffer;
    }

    /// The buffer's first `count` values, once the kernels before have run.
    template <class T>
    std::vector<T> download(const Buffer& buffer, std::size_t count) {
        std::vector<T> values(count);
        layer_->read(buffer.memory(), std::as_writable_bytes(std::span(values)));
        return values;
    }

    /// Runs at least `items` work-items, rounded up to whole groups. Builds the kernel on first use.
    template <class... Values>
    void launch(const KernelSpec& spec, Extent items, const Values&... values) {
        KernelArguments arguments;
        (arguments.add(values), ...);
        launchWith(spec, items, arguments);
    }
    void launchWith(const KernelSpec& spec, Extent items, const KernelArguments& arguments);

    /// For a specialised kernel that a general one can stand in for. With `buildsInBackground`, false means
    /// that launching it would wait for a compiler, and that it is on its way. Otherwise always true.
    bool isReady(const KernelSpec& spec) { return !options_.buildsInBackground || programs_.isReady(spec); }

    void finish() { layer_->finish(); }

    /// `isCancelled` is asked at every checkpoint, on this device's thread.
    void setCancellationCheck(std::function<bool()> isCancelled) { isCancelled_ = std::move(isCancelled); }

    /// Waits for the device, then throws Cancelled if the work is no longer wanted.
    void checkpoint();

    /// The time spent so far on building and loading kernels.
    double buildSeconds() const { return programs_.buildSeconds(); }

private:
    DeviceInfo info_;
    DeviceOptions options_;
    std::shared_ptr<DeviceLayer> layer_;
    DeviceLimits limits_;
    std::shared_ptr<MemoryPool> pool_;
    ProgramStore programs_;
    std::function<bool()> isCancelled_;
};

}  // namespace reticle
