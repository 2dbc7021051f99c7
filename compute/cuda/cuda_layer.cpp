#include <cuda.h>

#include "compute/base/error.hpp"
#include "compute/cuda/nvrtc_compiler.hpp"
#include "compute/device/device_layer.hpp"

namespace reticle {
namespace {

void check(CUresult result, std::string_view action) {
    if (result == CUDA_SUCCESS) return;
    const char* reason = "unknown error";
    cuGetErrorString(result, &reason);
    const std::string message = "CUDA could not " + std::string(action) + ": " + reason;
    if (result == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfDeviceMemory(message);
    throw DeviceError(message);
}

CUdeviceptr addressOf(Memory memory) {
    return reinterpret_cast<CUdeviceptr>(memory);
}

int attribute(CUdevice device, CUdevice_attribute which) {
    int value = 0;
    check(cuDeviceGetAttribute(&value, which, device), "query the device");
    return value;
}

/// A device's primary context, with the one stream that all its work goes through.
class Context {
public:
    explicit Context(int index) {
        check(cuDeviceGet(&device_, index), "find the device");
        check(cuDevicePrimaryCtxRetain(&context_, device_), "open the device");
        enter();
        check(cuStreamCreate(&stream_, CU_STREAM_DEFAULT), "open the device");
    }
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context() {
        enter();
        cuStreamSynchronize(stream_);
        cuStreamDestroy(stream_);
        cuDevicePrimaryCtxRelease(device_);
    }

    CUdevice device() const { return device_; }

    /// Every call starts with this, since a thread may take turns with several GPUs.
    CUstream enter() const {
        cuCtxSetCurrent(context_);
        return stream_;
    }

private:
    CUdevice device_ = 0;
    CUcontext context_ = nullptr;
    CUstream stream_ = nullptr;
};

class Event {
public:
    explicit Event(const Context& context) {
        context.enter();
        check(cuEventCreate(&event_, CU_EVENT_DEFAULT), "create an event");
    }
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;
    ~Event() { cuEventDestroy(event_); }

    void record(CUstream stream) const { check(cuEventRecord(event_, stream), "mark its stream"); }
    void wait() const { check(cuEventSynchronize(event_), "finish its work"); }
    double secondsSince(const Event& start) const {
        wait();
        float milliseconds = 0;
        check(cuEventElapsedTime(&milliseconds, start.event_, event_), "time its work");
        return milliseconds / 1e3;
    }

private:
    CUevent event_ = nullptr;
};

class CudaProgram final : public Program {
public:
    CudaProgram(const Context& context, std::string binary, EntryPoint entry)
        : context_(context), binary_(std::move(binary)), entry_(std::move(entry)) {
        context_.enter();
        CUmodule module = nullptr;
        check(cuModuleLoadData(&module, binary_.data()), "load the kernel " + entry_.name);
        module_.reset(module);
        check(cuModuleGetFunction(&function_, module, entry_.name.c_str()), "find the kernel " + entry_.name);
        check(cuFuncSetAttribute(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                 entry_.scratchBytes),
              "reserve local memory for " + entry_.name);
    }
    ~CudaProgram() override { cuStreamSynchronize(context_.enter()); }

    std::string binary() const override { return binary_; }

    void launch(Extent groups, std::span<const RawArgument> arguments) override {
        std::vector<void*> addresses;
        addresses.reserve(arguments.size());
        for (const RawArgument& argument : arguments) addresses.push_back(const_cast<void*>(argument.data));
        check(cuLaunchKernel(function_, groups.x, groups.y, groups.z, entry_.group.x, entry_.group.y, 1,
                             entry_.scratchBytes, context_.enter(), addresses.data(), nullptr),
              "start " + entry_.name);
    }

private:
    const Context& context_;
    std::string binary_;
    EntryPoint entry_;
    std::unique_ptr<CUmod_st, decltype(&cuModuleUnload)> module_{nullptr, cuModuleUnload};
    CUfunction function_ = nullptr;
};

class CudaLayer final : public DeviceLayer {
public:
    explicit CudaLayer(int index) : context_(index) {
        const auto get = [&](CUdevice_attribute which) { return attribute(context_.device(), which); };
        limits_ = {.computeUnits = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                   .maxGroupSize = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                   .localMemoryBytes = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
                   .ptxArchitecture = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) * 10 +
                                      get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                   .hasDoubles = true};
        check(cuDeviceTotalMem(&limits_.memoryBytes, context_.device()), "query the device");
        limits_.maxAllocationBytes = limits_.memoryBytes;
    }
    ~CudaLayer() override { cuStreamSynchronize(context_.enter()); }

    DeviceLimits limits() const override { return limits_; }

    Memory allocate(std::size_t bytes) override {
        context_.enter();
        CUdeviceptr address = 0;
        const CUresult result = cuMemAlloc(&address, bytes);
        if (result == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
        check(result, "allocate memory");
        return reinterpret_cast<Memory>(address);  // NOLINT(performance-no-int-to-ptr): it is only a handle
    }

    void release(Memory memory) noexcept override {
        cuStreamSynchronize(context_.enter());
        cuMemFree(addressOf(memory));
    }

    void zero(Memory memory, std::size_t bytes) override {
        check(cuMemsetD8Async(addressOf(memory), 0, bytes, context_.enter()), "clear memory");
    }

    void copy(Memory from, Memory to, std::size_t bytes) override {
        check(cuMemcpyDtoDAsync(addressOf(to), addressOf(from), bytes, context_.enter()), "copy memory");
    }

    void write(Memory memory, std::span<const std::byte> bytes) override {
        // The driver has taken its own copy of pageable memory by the time this returns.
        check(cuMemcpyHtoDAsync(addressOf(memory), bytes.data(), bytes.size(), context_.enter()),
              "write to the device");
    }

    void read(Memory memory, std::span<std::byte> bytes) override {
        check(cuMemcpyDtoHAsync(bytes.data(), addressOf(memory), bytes.size(), context_.enter()),
              "read from the device");
        finish();
    }

    std::byte* staging(int slot) override {
        const Staging& area = pinned(slot);
        area.lastTransfer.wait();
        return static_cast<std::byte*>(area.memory.get());
    }

    void transfer(Direction direction, int slot, std::span<const RowBlock> blocks) override {
        const Staging& area = pinned(slot);
        for (const RowBlock& block : blocks) {
            std::byte* host = static_cast<std::byte*>(area.memory.get()) + block.stagingOffset;
            const CUdeviceptr device = addressOf(block.memory) + block.offset;
            const bool up = direction == Direction::toDevice;
            const CUDA_MEMCPY2D copy{.srcMemoryType = up ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
                                     .srcHost = host,
                                     .srcDevice = device,
                                     .srcPitch = up ? block.rowBytes : block.pitch,
                                     .dstMemoryType = up ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
                                     .dstHost = host,
                                     .dstDevice = device,
                                     .dstPitch = up ? block.pitch : block.rowBytes,
                                     .WidthInBytes = block.rowBytes,
                                     .Height = block.rows};
            check(cuMemcpy2DAsync(&copy, context_.enter()), "transfer an image");
        }
        area.lastTransfer.record(context_.enter());
    }

    bool accessInPlace(Memory /*memory*/, const std::function<void(std::byte*)>& /*access*/) override {
        return false;
    }

    std::string preludeFile() const override { return "cuda/prelude.cl"; }
    std::string compilerIdentity() const override { return "NVRTC " + nvrtcRelease(); }

    std::unique_ptr<Program> compile(const std::string& text, const EntryPoint& entry) override {
        return load(compileAside(text, entry), entry);
    }

    std::string compileAside(const std::string& text, const EntryPoint& /*entry*/) override {
        return compileWithNvrtc(text, limits_.ptxArchitecture);
    }

    std::unique_ptr<Program> load(const std::string& binary, const EntryPoint& entry) override {
        return std::make_unique<CudaProgram>(context_, binary, entry);
    }

    void finish() override { check(cuStreamSynchronize(context_.enter()), "finish its work"); }

    double time(const std::function<void()>& work) override {
        const Event start(context_);
        const Event end(context_);
        start.record(context_.enter());
        work();
        end.record(context_.enter());
        return end.secondsSince(start);
    }

private:
    struct Staging {
        explicit Staging(const Context& context) : lastTransfer(context) {
            void* address = nullptr;
            check(cuMemAllocHost(&address, stagingBytes), "pin host memory");
            memory.reset(address);
        }

        Event lastTransfer;
        std::unique_ptr<void, decltype(&cuMemFreeHost)> memory{nullptr, cuMemFreeHost};
    };

    const Staging& pinned(int slot) {
        if (!staging_.at(slot)) staging_.at(slot) = std::make_unique<Staging>(context_);
        return *staging_.at(slot);
    }

    Context context_;
    DeviceLimits limits_;
    std::array<std::unique_ptr<Staging>, stagingSlots> staging_;
};

std::vector<DeviceInfo> listDevices() {
    check(cuInit(0), "start");
    int count = 0;
    check(cuDeviceGetCount(&count), "list its devices");
    std::vector<DeviceInfo> list;
    for (int index = 0; index < count; ++index) {
        CUdevice device = 0;
        check(cuDeviceGet(&device, index), "list its devices");
        std::array<char, 256> name{};
        check(cuDeviceGetName(name.data(), name.size(), device), "list its devices");
        list.push_back({"cuda:" + std::to_string(index), name.data(), DeviceKind::gpu,
                        attribute(device, CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0});
    }
    return list;
}

std::unique_ptr<DeviceLayer> openLayer(int index) {
    return std::make_unique<CudaLayer>(index);
}

constexpr BackEnd cudaBackEnd{listDevices, openLayer};

}  // namespace
}  // namespace reticle

extern "C" const reticle::BackEnd* reticleCudaBackEnd() {
    return &reticle::cudaBackEnd;
}
