#include "compute/base/error.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/warps/sampling.hpp"
#include "compute/ops/warps/warps.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

constexpr std::array planeAxes{&Region::channels, &Region::slices, &Region::frames};

/// Which pixels of one of the image's axes each part of a map points at, so that a region need not read all.
class MapBounds {
public:
    MapBounds() = default;

    MapBounds(const LazyImage& map, int size) : size_(size), across_(divideUp(map.info().shape.width, side)) {
        Device& device = map.device();
        const std::size_t count = std::size_t{2} * across_ * divideUp(map.info().shape.height, side);
        const Buffer bounds = device.allocateZeroed(count * sizeof(std::int32_t));
        const KernelSpec spec{.file = "ops/warps/map_bounds.cl",
                              .entry = "map_bounds",
                              .group = {device.isGpuShaped() ? side : 1},
                              .type = map.info().type,
                              .defines = {{"SIDE", side}}};
        map.forEachTile(map.info().region(), [&](const DeviceImage& tile) {
            forEachLaunch(device, tile.region(), 10, [&](const Region& part) {
                const Extent items{squaresOf(part.x).size() * spec.group.x, squaresOf(part.y).size(),
                                   static_cast<int>(part.planeCount())};
                device.launch(spec, items, tile.view(part), size, across_, bounds);
            });
        });
        bounds_ = device.download<std::int32_t>(bounds, count);
    }

    /// At least one pixel.
    Interval pixelsFor(const Region& output) const {
        int first = size_ - 1;
        int end = 0;
        for (int y = squaresOf(output.y).begin; y < squaresOf(output.y).end; ++y) {
            for (int x = squaresOf(output.x).begin; x < squaresOf(output.x).end; ++x) {
                const std::size_t index = 2 * (static_cast<std::size_t>(y) * across_ + x);
                first = std::min(first, size_ - bounds_[index]);
                end = std::max(end, bounds_[index + 1]);
            }
        }
        return {first, std::clamp(end, first + 1, size_)};
    }

private:
    static constexpr int side = 64;
    static Interval squaresOf(Interval pixels) { return {pixels.begin / side, divideUp(pixels.end, side)}; }

    int size_ = 0;
    int across_ = 0;
    std::vector<std::int32_t> bounds_;
};

ImageInfo remappedInfo(std::span<const ImageInfo> inputs, double fill) {
    if (inputs.size() != 3)
        throw UsageError("it needs x and y: the ids of two earlier steps that hold the positions");
    const ImageInfo& image = inputs[0];
    const Shape& grid = inputs[1].shape;
    if (inputs[2].shape.width != grid.width || inputs[2].shape.height != grid.height) {
        throw UsageError(concat("x is ", grid.width, " × ", grid.height, " pixels and y is ",
                                inputs[2].shape.width, " × ", inputs[2].shape.height,
                                ". Give them the same size"));
    }
    ImageInfo output = image;
    output.shape = resizedShape(image.shape, grid.width, grid.height, image.shape.slices);
    for (const ImageInfo& map : inputs.subspan(1)) {
        for (const Region::Axis axis : planeAxes) {
            if ((map.region().*axis).size() == 1 || map.region().*axis == image.region().*axis) continue;
            throw UsageError("x and y must each have one channel, slice and frame, or as many as the image");
        }
    }
    // What a warp filled into the maps is no position.
    if (!inputs[1].validArea.isWhole() && !inputs[2].validArea.isWhole() &&
        inputs[1].validArea != inputs[2].validArea)
        throw UsageError("x and y lie on different grids. Put them through the same warps");
    const ValidArea& area = inputs[inputs[1].validArea.isWhole() ? 2 : 1].validArea;
    output.validArea = area.warped({1, 0, 0, 0, 1, 0, 0, 0, 1}, grid, grid, fill);
    return output;
}

/// The part of a map that `output` uses. A single channel, slice or frame serves all.
Region mapRegion(const ImageInfo& map, Region output) {
    for (const Region::Axis axis : planeAxes) {
        if ((map.region().*axis).size() == 1) output.*axis = Interval::at(0);
    }
    return output;
}

/// Adds an INPUT that has a plane for each of `output`.
void addMap(KernelArguments& arguments, const DeviceImage& map, const DeviceImage& output) {
    const DeviceImage part = map.view(mapRegion(map.info(), output.region()));
    const KernelLayout own = part.layout();
    KernelLayout repeated = output.layout();
    repeated.offset = own.offset;
    repeated.pitch = own.pitch;
    repeated.channelStride = own.channels > 1 ? own.channelStride : 0;
    repeated.sliceStride = own.slices > 1 ? own.sliceStride : 0;
    repeated.frameStride = own.frames > 1 ? own.frameStride : 0;
    arguments.add(part.buffer());
    arguments.add(repeated);
}

DeviceImage inType(Device& device, const DeviceImage& map, SampleType type) {
    if (map.type() == type) return map;
    DeviceImage converted(device, map.info().asIntensity(type), map.region());
    convertSamples(device, map, converted);
    return converted;
}

class Remap final : public Stage {
public:
    Remap(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(remappedInfo(inputs, arguments.number("fill")), Role::general),
          inputs_(inputs.begin(), inputs.end()),
          sampling_(arguments, inputs.front()) {}

    void prepare(LazyInputs inputs) override {
        columns_ = MapBounds(*inputs[1], inputs_[0].shape.width);
        rows_ = MapBounds(*inputs[2], inputs_[0].shape.height);
        imageSpans_ = validSpans(inputs[0]->device(), inputs_[0]);
    }

    Region inputRegion(std::size_t input, const Region& output) const override {
        return input == 0 ? regionWithHalo(inputs_[0], pixelsFor(output), sampling_.halo())
                          : mapRegion(inputs_[input], output);
    }

    double scratchBytesPerSample() const override { return 2 * bytesPerSample(mapType()); }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const Region pixels = pixelsFor(output.region());
        const DeviceImage image = sampling_.extended(device, inputs[0], pixels);
        const DeviceImage xs = inType(device, inputs[1], mapType());
        const DeviceImage ys = inType(device, inputs[2], mapType());
        const Patches patches(device);
        KernelSpec spec = patches.kernel(sampling_, "ops/warps/remap.cl", "remap", image.type());
        spec.defines.emplace_back("MAP_TYPE", nameOf(mapType()));

        forEachLaunch(device, output.region(), 80.0 * sampling_.halo().x, [&](const Region& part) {
            const DeviceImage to = output.view(part);
            KernelArguments arguments;
            arguments.add(image.view({pixels.x, pixels.y, part.channels, part.slices, part.frames}));
            addMap(arguments, xs, to);
            addMap(arguments, ys, to);
            arguments.add(to);
            arguments.add(inputs_[0].shape.width);
            arguments.add(inputs_[0].shape.height);
            arguments.add(imageSpans_);
            addSample(arguments, image.type(), sampling_.fill);
            device.launchWith(spec, stripItems(to, patches.size.x, patches.size.y), arguments);
        });
        fillOutsideValidArea(device, output);
    }

private:
    /// f32 holds every whole number that lies in an image.
    SampleType mapType() const {
        const bool isDouble = inputs_[1].type == SampleType::f64 || inputs_[2].type == SampleType::f64;
        return isDouble ? SampleType::f64 : SampleType::f32;
    }

    Region pixelsFor(const Region& output) const {
        return {columns_.pixelsFor(output), rows_.pixelsFor(output), output.channels, output.slices,
                output.frames};
    }

    std::vector<ImageInfo> inputs_;
    Sampling sampling_;
    MapBounds columns_;
    MapBounds rows_;
    Buffer imageSpans_;
};

Parameter mapParameter(const std::string& axis) {
    return {.name = axis,
            .type = ParameterType::step,
            .defaultValue = std::string(),
            .help = concat("The step whose pixels hold the ", axis,
                           " position at which each new pixel is read.")};
}

}  // namespace

Operation remapOperation() {
    return {
        .name = "remap",
        .title = "Remap",
        .category = "Geometry",
        .help =
            "Samples the image at the positions that two other images give. Where those lie outside it, "
            "later steps take the fill for data, unless the image is of floats and the fill is nan.",
        .keywords = {"warp", "displacement", "deformation", "undistort", "map coordinates", "interpolate"},
        .parameters = withSamplingParameters({mapParameter("x"), mapParameter("y")}),
        .bind = bindStage<Remap>,
        .changesGrid = true};
}

}  // namespace reticle
