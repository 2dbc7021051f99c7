#include "compute/kernels/border.hpp"

#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"

namespace reticle {
namespace {

/// The twin of Extension in border.cl.
struct Extension {
    std::int32_t rule, width, height, slices;
    std::int32_t searchColumns, searchRows;
};

KernelArguments argumentsFor(const DeviceImage& input, Halo halo, Border border) {
    const Shape& shape = input.info().shape;
    KernelArguments arguments;
    arguments.add(
        Extension{static_cast<int>(border.rule), shape.width, shape.height, shape.slices, halo.x, halo.y});
    addSample(arguments, input.type(), border.value);
    return arguments;
}

/// Writes the part of `padded` that lies outside the image into the input's own margin.
void fillMargin(Device& device, const DeviceImage& input, const Region& padded, Border border) {
    const Region inside = padded.within(input.info().region());
    const int outsideSamples = (padded.y.size() - inside.y.size()) * padded.x.size() +
                               (padded.x.size() - inside.x.size()) * inside.y.size();
    // A CPU gains nothing from more work-items than it has cores.
    const int samplesPerItem = device.isGpuShaped() ? 1 : 1024;
    const KernelSpec spec{.file = "kernels/border.cl",
                          .entry = "fill_margin",
                          .group = {device.isGpuShaped() ? 256 : 1},
                          .type = input.type()};
    KernelArguments arguments = argumentsFor(input, {}, border);
    arguments.add(input.view(padded));
    arguments.add(samplesPerItem);
    device.launchWith(spec,
                      {divideUp(outsideSamples, samplesPerItem), 1, static_cast<int>(padded.planeCount())},
                      arguments);
}

DeviceImage paddedCopy(Device& device, const DeviceImage& input, const Region& padded, Halo halo,
                       Border border) {
    const int lanes = lanesFor(device, bytesPerSample(input.type()));
    const KernelSpec spec{.file = "kernels/border.cl",
                          .entry = "copy_extended",
                          .group = stripGroup(device),
                          .type = input.type(),
                          .lanes = lanes};
    const Buffer spans = validSpans(device, input.info());
    const Interval alignedColumns{roundDown(padded.x.begin, DeviceImage::columnAlignment), padded.x.end};
    DeviceImage copy(device, input.info(), padded.with(&Region::x, alignedColumns));
    const double cost = input.info().validArea.isWhole() ? 4 : 20.0 * (halo.y + 1);

    forEachLaunch(device, copy.region(), cost, [&](const Region& part) {
        const DeviceImage from = input.view(
            {input.region().x, input.region().y, part.channels, input.region().slices, part.frames});
        const DeviceImage to = copy.view(part);
        KernelArguments arguments = argumentsFor(input, halo, border);
        arguments.add(from);
        arguments.add(from.region().slices.begin);
        arguments.add(to);
        arguments.add(part.slices.begin);
        arguments.add(spans);
        device.launchWith(spec, stripItems(to, lanes, 1), arguments);
    });
    return copy;
}

}  // namespace

Parameter borderParameter() {
    Parameter border = choiceParameter("border", {"nearest", "mirror", "zero"},
                                       "What lies outside the image. mirror does not repeat the edge pixel.");
    border.advanced = true;
    return border;
}

Border borderOf(const Arguments& arguments) {
    return {arguments.choice<BorderRule>("border")};
}

Region regionWithHalo(const ImageInfo& input, const Region& output, Halo halo) {
    // A filled-in pixel of the halo is replaced by a valid one from up to a halo further.
    return output.grown(input.validArea.isWhole() ? halo : Halo{2 * halo.x, 2 * halo.y, halo.z});
}

DeviceImage withBorder(Device& device, const DeviceImage& input, const Region& region, Halo halo,
                       Border border) {
    const Region padded = region.grown(halo);
    if (!input.info().validArea.isWhole() || !input.addressable().contains(padded)) {
        return paddedCopy(device, input, padded, halo, border).view(region);
    }
    if (!input.info().region().contains(padded)) fillMargin(device, input, padded, border);
    return input.view(region);
}

}  // namespace reticle
