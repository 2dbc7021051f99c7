#include "compute/opencl/opencl_layer.hpp"

#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#ifdef __linux__
#include <sched.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cstdlib>

#include "compute/base/arithmetic.hpp"
#include "compute/base/error.hpp"
#include "compute/base/module.hpp"
#include "compute/base/stopwatch.hpp"
#include "compute/base/text.hpp"

namespace reticle {
namespace {

#ifdef __linux__
/// Linux tends to wake all of PoCL's threads on one core, which halves the speed of short kernels. PoCL pins
/// thread i to CPU i, so that is only right with all CPUs at hand. This runs before there are threads.
[[maybe_unused]] const int poclAffinity = [] {
    cpu_set_t allowed;
    const bool hasAll = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                        CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_CONF);
    return setenv("POCL_AFFINITY", hasAll ? "1" : "0", 1);
}();
#endif

void check(cl_int status, std::string_view action) {
    if (status == CL_SUCCESS) return;
    const std::string message = concat("OpenCL could not ", action, " (error ", status, ")");
    // Some drivers only find memory for a buffer when it is first used.
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        throw OutOfDeviceMemory(message + ": the device's memory is full");
    throw DeviceError(message);
}

cl_mem handleOf(Memory memory) {
    return reinterpret_cast<cl_mem>(memory);
}

std::vector<cl::Device> allDevices() {
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<cl::Device> all;
    for (const cl::Platform& platform : platforms) {
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU, &devices);
        all.insert(all.end(), devices.begin(), devices.end());
    }
    if (all.empty()) {
        throw DeviceError(
            "no driver found. Install your GPU's OpenCL driver, or PoCL (pocl-opencl-icd) for the CPU");
    }
    // Loaders list platforms in any order; this way a CPU driver does not take a GPU's number.
    std::ranges::stable_partition(all, [](const cl::Device& device) {
        return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
    });
    return all;
}

DeviceKind kindOf(const cl::Device& device) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0 ? DeviceKind::gpu : DeviceKind::cpu;
}

DeviceLimits limitsOf(const cl::Device& device) {
    DeviceLimits limits{.shape = kindOf(device),
                        .computeUnits = static_cast<int>(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()),
                        .maxGroupSize = static_cast<int>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()),
                        .localMemoryBytes = static_cast<int>(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()),
                        .memoryBytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
                        .maxAllocationBytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
                        .hasDoubles = device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0};
    if (limits.shape == DeviceKind::cpu) {
        limits.vectorBytes =
            std::clamp(4 * static_cast<int>(device.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>()), 16, 64);
    }
    if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") != std::string::npos) {
        limits.ptxArchitecture =
            static_cast<int>(device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>() * 10 +
                             device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>());
    }
    return limits;
}

/// Memory for a CPU device. Large pages spare it a fault every 4 kB and most TLB misses between rows.
void* allocateHostMemory(std::size_t bytes) {
    constexpr std::size_t largePage = std::size_t{2} << 20;
    const std::size_t alignment = bytes >= largePage ? largePage : 128;
    void* memory = std::aligned_alloc(alignment, roundUp(bytes, alignment));
#ifdef MADV_HUGEPAGE
    if (memory != nullptr && bytes >= largePage) madvise(memory, roundUp(bytes, alignment), MADV_HUGEPAGE);
#endif
    return memory;
}

class OpenClProgram final : public Program {
public:
    OpenClProgram(cl::Program program, cl::CommandQueue queue, EntryPoint entry)
        : program_(std::move(program)), queue_(std::move(queue)), entry_(std::move(entry)) {
        if (program_.build("-cl-std=CL1.2 -w") != CL_SUCCESS) {
            throw DeviceError(concat("the OpenCL driver could not build the kernel ", entry_.name, ":\n",
                                     program_.getBuildInfo<CL_PROGRAM_BUILD_LOG>().at(0).second));
        }
        cl_int status = CL_SUCCESS;
        kernel_ = cl::Kernel(program_, entry_.name.c_str(), &status);
        check(status, "find the kernel " + entry_.name);
    }

    /// PoCL's binaries lack the code for a group size. The text leads to that, through its own cache.
    std::string binary() const override {
        const bool isCpu = kindOf(queue_.getInfo<CL_QUEUE_DEVICE>()) == DeviceKind::cpu;
        return isCpu ? program_.getInfo<CL_PROGRAM_SOURCE>() : driverBinary();
    }

    std::string driverBinary() const {
        const auto binaries = program_.getInfo<CL_PROGRAM_BINARIES>();
        return {binaries.at(0).begin(), binaries.at(0).end()};
    }

    void launch(Extent groups, std::span<const RawArgument> arguments) override {
        for (cl_uint i = 0; i < arguments.size(); ++i) {
            const cl_int status = kernel_.setArg(i, arguments[i].size, arguments[i].data);
            if (status != CL_SUCCESS) check(status, concat("pass argument ", i, " to ", entry_.name));
        }
        const cl::NDRange group(entry_.group.x, entry_.group.y, 1);
        const cl::NDRange items(groups.x * group[0], groups.y * group[1], groups.z);
        check(queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, items, group), "start " + entry_.name);
    }

private:
    cl::Program program_;
    cl::CommandQueue queue_;
    EntryPoint entry_;
    cl::Kernel kernel_;
};

class OpenClLayer final : public DeviceLayer {
public:
    explicit OpenClLayer(int index)
        : index_(index), device_(allDevices().at(index)), limits_(limitsOf(device_)) {
        cl_int status = CL_SUCCESS;
        context_ = cl::Context(device_, nullptr, nullptr, nullptr, &status);
        check(status, "open the device");
        queue_ = cl::CommandQueue(context_, device_, isCpu() ? 0 : CL_QUEUE_PROFILING_ENABLE, &status);
        check(status, "open the device");
    }

    ~OpenClLayer() override {
        for (const Staging& slot : staging_) {
            if (slot.address != nullptr) queue_.enqueueUnmapMemObject(slot.buffer, slot.address);
        }
        queue_.finish();
    }

    DeviceLimits limits() const override { return limits_; }

    Memory allocate(std::size_t bytes) override {
        if (!isCpu())
            return reinterpret_cast<Memory>(
                clCreateBuffer(context_(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
        void* host = allocateHostMemory(bytes);
        cl_mem buffer = clCreateBuffer(context_(), CL_MEM_USE_HOST_PTR, bytes, host, nullptr);
        if (buffer == nullptr) {
            std::free(host);
            return nullptr;
        }
        clSetMemObjectDestructorCallback(buffer, [](cl_mem, void* memory) { std::free(memory); }, host);
        return reinterpret_cast<Memory>(buffer);
    }

    void release(Memory memory) noexcept override {
        // Not every driver keeps a buffer alive for the kernels still queued on it.
        queue_.finish();
        clReleaseMemObject(handleOf(memory));
    }

    void zero(Memory memory, std::size_t bytes) override {
        // Allocations are whole multiples of the pattern.
        check(queue_.enqueueFillBuffer(bufferOf(memory), cl_uint{0}, 0, roundUp(bytes, sizeof(cl_uint))),
              "clear memory");
    }

    void copy(Memory from, Memory to, std::size_t bytes) override {
        check(queue_.enqueueCopyBuffer(bufferOf(from), bufferOf(to), 0, 0, bytes), "copy memory");
    }

    void write(Memory memory, std::span<const std::byte> bytes) override {
        if (bytes.empty()) return;
        // Copying a small table costs less than waiting for the queue to drain.
        constexpr std::size_t largestCopied = 64 << 10;
        const bool waits = bytes.size() > largestCopied;
        if (!waits) bytes = queuedWrites_.emplace_back(bytes.begin(), bytes.end());
        check(queue_.enqueueWriteBuffer(bufferOf(memory), waits, 0, bytes.size(), bytes.data()),
              "write to the device");
    }

    void read(Memory memory, std::span<std::byte> bytes) override {
        if (bytes.empty()) return;
        check(queue_.enqueueReadBuffer(bufferOf(memory), CL_TRUE, 0, bytes.size(), bytes.data()),
              "read from the device");
    }

    std::byte* staging(int slot) override {
        const Staging& area = pinned(slot);
        if (area.lastTransfer() != nullptr) check(area.lastTransfer.wait(), "finish a transfer");
        return static_cast<std::byte*>(area.address);
    }

    void transfer(Direction direction, int slot, std::span<const RowBlock> blocks) override {
        Staging& area = pinned(slot);
        for (const RowBlock& block : blocks) {
            const cl::Buffer buffer = bufferOf(block.memory);
            const cl::array<cl::size_type, 3> origin{block.offset % block.pitch, block.offset / block.pitch,
                                                     0};
            const cl::array<cl::size_type, 3> size{block.rowBytes, block.rows, 1};
            void* host = static_cast<std::byte*>(area.address) + block.stagingOffset;
            check(direction == Direction::toDevice
                      ? queue_.enqueueWriteBufferRect(buffer, CL_FALSE, origin, {}, size, block.pitch, 0, 0,
                                                      0, host)
                      : queue_.enqueueReadBufferRect(buffer, CL_FALSE, origin, {}, size, block.pitch, 0, 0, 0,
                                                     host),
                  "transfer an image");
        }
        area.lastTransfer = marker();
        queue_.flush();
    }

    bool accessInPlace(Memory memory, const std::function<void(std::byte*)>& access) override {
        if (!isCpu()) return false;
        const cl::Buffer buffer = bufferOf(memory);
        const auto unmap = [&](void* address) { queue_.enqueueUnmapMemObject(buffer, address); };
        const std::unique_ptr<void, decltype(unmap)> address(map(buffer), unmap);
        access(static_cast<std::byte*>(address.get()));
        return true;
    }

    std::string preludeFile() const override { return "opencl/prelude.cl"; }

    std::string compilerIdentity() const override {
        return concat("OpenCL ", device_.getInfo<CL_DEVICE_NAME>(), ' ',
                      device_.getInfo<CL_DRIVER_VERSION>());
    }

    std::unique_ptr<Program> compile(const std::string& text, const EntryPoint& entry) override {
        return std::make_unique<OpenClProgram>(cl::Program(context_, text), queue_, entry);
    }

    std::unique_ptr<Program> load(const std::string& binary, const EntryPoint& entry) override {
        if (isCpu()) return compile(binary, entry);
        cl_int status = CL_SUCCESS;
        const cl::Program program(context_, {device_}, cl::Program::Binaries{{binary.begin(), binary.end()}},
                                  nullptr, &status);
        check(status, "load the kernel " + entry.name);
        return std::make_unique<OpenClProgram>(program, queue_, entry);
    }

    std::string compileAside(const std::string& text, const EntryPoint& entry) override {
        if (!isCpu()) return compile(text, entry)->binary();
        runCompanion("kernel-builder",
                     {concat(index_), entry.name, concat(entry.group.x), concat(entry.group.y)}, text);
        return text;
    }

    void finish() override {
        check(queue_.finish(), "finish its work");
        queuedWrites_.clear();
    }

    double time(const std::function<void()>& work) override {
        finish();
        const Stopwatch stopwatch;
        const cl::Event start = marker();
        work();
        const cl::Event end = marker();
        finish();
        if (isCpu()) return stopwatch.seconds();
        return 1e-9 * static_cast<double>(end.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                          start.getProfilingInfo<CL_PROFILING_COMMAND_END>());
    }

private:
    struct Staging {
        cl::Buffer buffer;
        void* address = nullptr;
        cl::Event lastTransfer;
    };

    bool isCpu() const { return limits_.shape == DeviceKind::cpu; }
    static cl::Buffer bufferOf(Memory memory) { return cl::Buffer(handleOf(memory), true); }

    cl::Event marker() {
        cl::Event event;
        check(queue_.enqueueMarkerWithWaitList(nullptr, &event), "mark its queue");
        return event;
    }

    void* map(const cl::Buffer& buffer) {
        cl_int status = CL_SUCCESS;
        void* address = queue_.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                buffer.getInfo<CL_MEM_SIZE>(), nullptr, nullptr, &status);
        check(status, "map memory");
        return address;
    }

    /// A mapped host buffer is how OpenCL hands out pinned memory.
    Staging& pinned(int slot) {
        Staging& area = staging_.at(slot);
        if (area.address == nullptr) {
            area.buffer = cl::Buffer(context_, CL_MEM_ALLOC_HOST_PTR, stagingBytes);
            area.address = map(area.buffer);
        }
        return area;
    }

    int index_;
    cl::Device device_;
    DeviceLimits limits_;
    cl::Context context_;
    cl::CommandQueue queue_;
    std::array<Staging, stagingSlots> staging_;
    std::vector<std::vector<std::byte>> queuedWrites_;
};

std::vector<DeviceInfo> listDevices() {
    std::vector<DeviceInfo> list;
    for (const cl::Device& device : allDevices()) {
        list.push_back({concat("opencl:", list.size()), device.getInfo<CL_DEVICE_NAME>(), kindOf(device),
                        device.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() != 0});
    }
    return list;
}

std::unique_ptr<DeviceLayer> openLayer(int index) {
    return std::make_unique<OpenClLayer>(index);
}

}  // namespace

BackEnd openClBackEnd() {
    return {listDevices, openLayer};
}

void fillOpenClDriverCache(int deviceIndex, const std::string& text, const std::string& entry) {
    dynamic_cast<OpenClProgram&>(*OpenClLayer(deviceIndex).compile(text, {entry})).driverBinary();
}

}  // namespace reticle
