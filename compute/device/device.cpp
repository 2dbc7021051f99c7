#include "compute/device/device.hpp"

#include "compute/base/arithmetic.hpp"
#include "compute/base/error.hpp"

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
      pool_(std::make_shared<MemoryPool>(layer_)),
      programs_(*layer_, limits_, options_.kernelCacheFolder, options_.onProgram) {}

Device::~Device() = default;

Buffer Device::allocateZeroed(std::size_t bytes) {
    Buffer buffer = allocate(bytes);
    layer_->zero(buffer.memory(), bytes);
    return buffer;
}

void Device::launchWith(const KernelSpec& spec, Extent items, const KernelArguments& arguments) {
    const Extent groups{divideUp(items.x, spec.group.x), divideUp(items.y, spec.group.y), items.z};
    if (groups.x > 0 && groups.y > 0 && groups.z > 0) programs_.get(spec).launch(groups, arguments.raw());
}

void Device::checkpoint() {
    finish();
    if (isCancelled_ && isCancelled_()) throw Cancelled();
}

}  // namespace reticle
