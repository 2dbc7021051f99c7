#include "compute/ops/histogram/selection.hpp"

#include <bit>

#include "compute/base/error.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"

namespace reticle {
namespace {

constexpr int rowsPerStrip = 4;
constexpr int itemsPerComputeUnit = 1024;

/// Enough to fill the device once: each group has a set-up and a result to pay for.
int groupsFor(const Device& device, const KernelSpec& spec, std::int64_t samples, std::int64_t rowsOfGroups) {
    const bool isGpu = device.isGpuShaped();
    const int resident = device.limits().computeUnits * (isGpu ? itemsPerComputeUnit / spec.group.x : 1);
    const std::int64_t leastShare = isGpu ? spec.group.x * spec.lanes * rowsPerStrip : 1 << 17;
    return static_cast<int>(
        std::clamp<std::int64_t>(resident / rowsOfGroups, 1, divideUp(samples, leastShare)));
}

std::string describe(const Shape& shape) {
    return concat(shape.width, "×", shape.height, " with ", shape.channels, " channels, ", shape.slices,
                  " slices and ", shape.frames, " frames");
}

}  // namespace

int planeNumber(const Region& region, PlaneIndex plane) {
    const int stack =
        (plane.frame - region.frames.begin) * region.slices.size() + plane.slice - region.slices.begin;
    return stack * region.channels.size() + plane.channel - region.channels.begin;
}

std::vector<double> Walk::pairsOfGroups(Device& device, const KernelSpec& spec, SampleType type) {
    const std::size_t count = std::size_t{2} * results * groups;
    const Buffer buffer = device.allocate(count * bytesPerSample(type));
    arguments.add(buffer);
    launch(device, spec);
    return visitSampleType(type, [&]<class T>(T) {
        const std::vector<T> numbers = device.download<T>(buffer, count);
        return std::vector<double>(numbers.begin(), numbers.end());
    });
}

KernelSpec walkKernel(const Selection& selection, std::string file, std::string entry) {
    const Device& device = selection.image.device();
    const SampleType type = selection.image.info().type;
    const bool hasMask = selection.within != nullptr;
    const int largestGroup = static_cast<int>(std::bit_floor<unsigned>(device.limits().maxGroupSize));
    return {.file = std::move(file),
            .entry = std::move(entry),
            .group = {device.isGpuShaped() ? std::min(largestGroup, itemsPerComputeUnit) : 1},
            .type = type,
            .lanes = device.isGpuShaped() ? lanesFor(device, bytesPerSample(type)) : 32,
            .defines = {{"ROWS", rowsPerStrip},
                        {"HAS_MASK", hasMask},
                        {"MASK_TYPE", nameOf(hasMask ? selection.within->info().type : type)}}};
}

void forEachWalk(const Selection& selection, const KernelSpec& spec, int windows,
                 const std::function<void(Walk&)>& visit) {
    Device& device = selection.image.device();
    const Buffer spans = validSpans(device, selection.image.info());
    selection.image.forEachTile(selection.region, [&](const DeviceImage& tile) {
        const LazyImage* within = selection.within;
        const DeviceImage mask =
            within ? within->read(broadcastRegion(within->info().shape, tile.region())) : tile;
        forEachLaunch(device, tile.region(), 16.0 * windows, [&](const Region& part) {
            const int planes = static_cast<int>(part.planeCount());
            const int results = selection.perPlane ? planes : 1;
            const std::int64_t shares = std::int64_t{results} * selection.cellCount();
            Walk walk{
                .firstResult = selection.perPlane ? planeNumber(selection.region, part.plane(0)) : 0,
                .results = results,
                .groups = groupsFor(device, spec, divideUp(part.sampleCount(), shares), shares * windows)};
            walk.arguments.add(tile.view(part));
            addBroadcast(walk.arguments, mask, part);
            walk.arguments.add(spans);
            walk.arguments.add(planes / results);
            visit(walk);
        });
    });
}

void requireBroadcast(const Shape& operand, const Shape& image, std::string_view name) {
    const auto serves = [&](int Shape::* size) { return operand.*size == 1 || operand.*size == image.*size; };
    if (operand.width != image.width || operand.height != image.height || !serves(&Shape::channels) ||
        !serves(&Shape::slices) || !serves(&Shape::frames)) {
        throw UsageError(concat(name, " is ", describe(operand), ", but the image is ", describe(image),
                                ". Name a step of the same size"));
    }
}

Region broadcastRegion(const Shape& operand, Region region) {
    if (operand.channels == 1) region.channels = {};
    if (operand.slices == 1) region.slices = {};
    if (operand.frames == 1) region.frames = {};
    return region;
}

void addBroadcast(KernelArguments& arguments, const DeviceImage& operand, const Region& region) {
    const Shape& shape = operand.info().shape;
    KernelLayout layout = operand.view(broadcastRegion(shape, region)).layout();
    if (shape.channels == 1) layout.channelStride = 0;
    if (shape.slices == 1) layout.sliceStride = 0;
    if (shape.frames == 1) layout.frameStride = 0;
    layout.channels = region.channels.size();
    layout.slices = region.slices.size();
    layout.frames = region.frames.size();
    arguments.add(operand.buffer());
    arguments.add(layout);
}

}  // namespace reticle
