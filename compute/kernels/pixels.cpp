#include "compute/kernels/pixels.hpp"

#include "compute/kernels/launching.hpp"

namespace reticle {
namespace {

constexpr int rowsPerItem = 4;

KernelSpec pixelKernel(const Device& device, std::string file, std::string entry, SampleType type,
                       int sampleBytes) {
    return {.file = std::move(file),
            .entry = std::move(entry),
            .group = stripGroup(device),
            .type = type,
            .lanes = lanesFor(device, sampleBytes),
            .defines = {{"ROWS", rowsPerItem}}};
}

/// The part of `other` that lies where `part` lies in `whole`.
Region matching(const Region& part, const Region& whole, Region other) {
    for (const Region::Axis axis : Region::axes()) {
        other.*axis = (part.*axis).shifted((other.*axis).begin - (whole.*axis).begin);
    }
    return other;
}

}  // namespace

void addSample(KernelArguments& arguments, SampleType type, double value) {
    visitSampleType(type, [&]<class T>(T) { arguments.add(toSample<T>(value)); });
}

Buffer validSpans(Device& device, const ImageInfo& info) {
    if (info.validArea.isWhole()) return {};
    std::vector<Interval> spans(info.shape.height);
    for (int y = 0; y < info.shape.height; ++y) spans[y] = info.validArea.span(y, info.shape.width);
    return device.upload(spans);
}

void fillOutsideValidArea(Device& device, const DeviceImage& image) {
    if (image.info().validArea.isWhole()) return;
    const KernelSpec spec =
        pixelKernel(device, "kernels/pixels.cl", "fill_outside", image.type(), bytesPerSample(image.type()));
    const Buffer spans = validSpans(device, image.info());
    forEachLaunch(device, image.region(), 1, [&](const Region& part) {
        KernelArguments arguments;
        arguments.add(image.view(part));
        arguments.add(spans);
        addSample(arguments, image.type(), image.info().validArea.fill());
        device.launchWith(spec, stripItems(image.view(part), spec.lanes, rowsPerItem), arguments);
    });
}

void convertSamples(Device& device, const DeviceImage& from, const DeviceImage& to, double scale,
                    double offset) {
    const bool isScaled = scale != 1 || offset != 0;
    KernelSpec spec = pixelKernel(device, "kernels/convert.cl", "convert_samples", to.type(),
                                  std::max(bytesPerSample(from.type()), bytesPerSample(to.type())));
    spec.defines.insert(spec.defines.end(),
                        {{"FROM_TYPE", nameOf(from.type())},
                         {"THROUGH_REALS", isScaled || (isFloat(from.type()) && !isFloat(to.type()))}});
    forEachLaunch(device, to.region(), 8, [&](const Region& part) {
        KernelArguments arguments;
        arguments.add(from.view(matching(part, to.region(), from.region())));
        arguments.add(to.view(part));
        addSample(arguments, widestType(device), scale);
        addSample(arguments, widestType(device), offset);
        device.launchWith(spec, stripItems(to.view(part), spec.lanes, rowsPerItem), arguments);
    });
}

bool mayContainNaN(Device& device, const DeviceImage& image) {
    if (!isFloat(image.type())) return false;
    std::optional<bool>& known = image.storage_->containsNaN;
    if (!known) {
        const KernelSpec spec =
            pixelKernel(device, "kernels/pixels.cl", "find_nan", image.type(), bytesPerSample(image.type()));
        const Buffer found = device.allocateZeroed(sizeof(std::int32_t));
        const Region stored = image.storage_->region.within(image.info().region());
        forEachLaunch(device, stored, 2, [&](const Region& part) {
            device.launch(spec, stripItems(image.view(part), spec.lanes, rowsPerItem), image.view(part),
                          found);
        });
        known = device.download<std::int32_t>(found, 1).front() != 0;
    }
    return *known;
}

}  // namespace reticle
