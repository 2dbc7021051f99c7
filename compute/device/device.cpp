#include "compute/device/device.hpp"

#include "compute/base/arithmetic.hpp"
#include "compute/base/error.hpp"
#include "compute/base/stopwatch.hpp"
#include "compute/device/kernel_cache.hpp"

namespace reticle {
namespace {

/// Local memory and group size are the least that OpenCL promises of a desktop GPU.
DeviceLimits asSmallGpu(DeviceLimits limits) {
    limits.shape = DeviceKind::gpu;
    limits.vectorBytes = 16;
    limits.maxGroupSize = 256;
    limits.localMemoryBytes = 32 << 10;
    return limits;
}

}  // namespace

std::vector<RawArgument> KernelArguments::raw() const {
    std::vector<RawArgument> arguments;
    arguments.reserve(values_.size());
    for (const std::string& value : values_) arguments.push_back({value.data(), value.size()});
    return arguments;
}

Device::Device(DeviceInfo info, std::unique_ptr<DeviceLayer> layer, DeviceOptions options)
    : info_(std::move(info)),
      options_(std::move(options)),
      layer_(std::move(layer)),
      limits_(options_.imitateGpu ? asSmallGpu(layer_->limits()) : layer_->limits()),
      pool_(std::make_shared<MemoryPool>(layer_)) {}

Device::~Device() = default;

Buffer Device::allocateZeroed(std::size_t bytes) {
    Buffer buffer = allocate(bytes);
    layer_->zero(buffer.memory(), bytes);
    return buffer;
}

void Device::launchWith(const KernelSpec& spec, Extent items, const KernelArguments& arguments) {
    const Extent groups{divideUp(items.x, spec.group.x), divideUp(items.y, spec.group.y), items.z};
    if (groups.x > 0 && groups.y > 0 && groups.z > 0) program(spec).launch(groups, arguments.raw());
}

void Device::checkpoint() {
    finish();
    if (isCancelled_ && isCancelled_()) throw Cancelled();
}

Program& Device::program(const KernelSpec& spec) {
    std::unique_ptr<Program>& program = programs_[identityOf(spec)];
    if (!program) {
        const Stopwatch stopwatch;
        program = build(spec);
        buildSeconds_ += stopwatch.seconds();
    }
    return *program;
}

std::unique_ptr<Program> Device::build(const KernelSpec& spec) {
    const std::string body = programBody(spec);
    if (options_.onProgram) options_.onProgram(body);
    const std::string text = programPrelude(layer_->preludeFile(), limits_) + body;
    const EntryPoint entry{spec.entry, spec.group, spec.scratchBytes};

    const std::string compiler = layer_->compilerIdentity();
    if (compiler.empty()) return layer_->compile(text, entry);

    const KernelCache cache(options_.kernelCacheFolder);
    const std::string key = compiler + text;
    if (const auto binary = cache.find(key)) {
        try {
            return layer_->load(*binary, entry);
        } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): an entry that is refused is rebuilt
        }
    }
    auto program = layer_->compile(text, entry);
    cache.store(key, program->binary());
    return program;
}

}  // namespace reticle
