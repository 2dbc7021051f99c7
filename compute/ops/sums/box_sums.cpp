#include "compute/ops/sums/box_sums.hpp"

#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/sums/running_sums.hpp"

namespace reticle {
namespace {

/// The twin of BoxLayout in box.cl.
struct BoxLayout {
    std::int32_t radius, lead, stride, bandLength;
};

/// In the order of mean.cl.
enum class MeanMethod { in32Bits, inSums, withOutliers };

/// The smallest group that wastes few of its columns on the halo, or spans the image.
int groupFor(const DeviceLimits& limits, int columns, int bytesPerBox, int width, int halo) {
    constexpr int warp = 32;
    // OpenCL drivers keep a few bytes for themselves, and CUDA gives a fixed array no more than 48 KB.
    const int memory = std::min(limits.localMemoryBytes, 48 << 10) - 256;
    const int largest =
        roundDown(std::min({memory / (bytesPerBox * (columns + 1)), limits.maxGroupSize, 256}), warp);
    for (const int group : {warp, 4 * warp}) {
        if (group < largest && group * columns >= std::min(width + halo, 6 * halo)) return group;
    }
    return largest;
}

}  // namespace

void sumBoxes(Device& device, KernelSpec spec, int bytesPerBox, const DeviceImage& input,
              const DeviceImage& output, int radius,
              const std::function<void(KernelArguments&)>& addArguments) {
    const bool isGpu = device.isGpuShaped();
    const int toInputChannel = input.region().channels.begin - output.region().channels.begin;
    spec.type = input.type();
    spec.lanes = bytesPerBox <= 4 ? 8 : 4;
    // The running sum before a window's first column is needed too.
    const int lead = roundUp(radius + 1, spec.lanes);
    const int columns = isGpu ? spec.lanes : bytesPerBox <= 8 ? 2560 : 1024;
    spec.group = {isGpu ? groupFor(device.limits(), columns, bytesPerBox, output.width(), 2 * lead) : 1};
    const int resident = isGpu ? (bytesPerBox <= 8 ? 1024 : 512) / spec.group.x : 2;
    spec.defines.insert(spec.defines.end(), {{"COLUMNS", columns}, {"RESIDENT", resident}});
    const int widestStride = roundDown(spec.group.x * columns - lead - radius, spec.lanes);

    forEachLaunch(
        device, output.region(), 2.0 * bytesPerBox,
        [&](const Region& part) {
            const int across = divideUp(part.x.size(), widestStride);
            const int planes = static_cast<int>(part.planeCount());
            // A band first sums the rows above it, so there are no more than fill the device.
            const int groups = device.limits().computeUnits * resident;
            const int bandLength =
                std::max(divideUp(part.y.size(), std::max(groups / (across * planes), 1)), 4);

            KernelArguments arguments;
            arguments.add(input.view(part.with(&Region::channels, part.channels.shifted(toInputChannel))));
            arguments.add(output.view(part));
            arguments.add(
                BoxLayout{radius, lead, roundUp(divideUp(part.x.size(), across), spec.lanes), bandLength});
            addArguments(arguments);
            device.launchWith(spec, {across * spec.group.x, divideUp(part.y.size(), bandLength), planes},
                              arguments);
        },
        16 * (radius + 1));
}

void boxMean(Device& device, const DeviceImage& input, const DeviceImage& output, int radius) {
    const SampleType type = input.type();
    const double area = (2.0 * radius + 1) * (2 * radius + 1);
    const Buffer spoilt = isFloat(type) ? device.allocateZeroed(sizeof(std::int32_t)) : Buffer();
    const auto run = [&](MeanMethod method, int bytesPerBox) {
        const KernelSpec spec{.file = "ops/sums/mean.cl",
                              .entry = "box_mean",
                              .defines = {{"MEAN_METHOD", static_cast<int>(method)}}};
        sumBoxes(device, spec, bytesPerBox, input, output, radius, [&](KernelArguments& arguments) {
            addSample(arguments, realTypeFor(device, type), 1 / area);
            arguments.add(spoilt);
        });
    };
    if (area * (highestSample(type) - lowestSample(type)) < 0x1p32) return run(MeanMethod::in32Bits, 4);

    // NaN, infinities and huge samples are rare, so it is cheaper to find them on the way than to look first.
    run(MeanMethod::inSums, bytesPerSum(type));
    if (isFloat(type) && device.download<std::int32_t>(spoilt, 1).front() != 0)
        run(MeanMethod::withOutliers, 32);
}

}  // namespace reticle
