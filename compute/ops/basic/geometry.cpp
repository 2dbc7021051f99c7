#include "compute/base/error.hpp"
#include "compute/base/text.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/basic/basic.hpp"
#include "compute/ops/basic/pixel_pass.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

ImageInfo moved(const ImageInfo& input, const Shape& shape, const Matrix3& outputToInput) {
    ImageInfo output = input;
    output.shape = shape;
    output.validArea = input.validArea.warped(outputToInput, input.shape, shape, input.validArea.fill());
    return output;
}

class Crop final : public Stage {
public:
    Crop(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Crop(inputs.front(), boxOf(arguments, inputs.front().shape)) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        Region needed = output;
        for (const Region::Axis axis : Region::axes())
            needed.*axis = (output.*axis).shifted((box_.*axis).begin);
        return needed;
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        convertSamples(device, inputs.front().view(inputRegion(0, output.region())), output);
    }

private:
    Crop(const ImageInfo& input, const Region& box)
        : Stage(moved(input,
                      {box.x.size(), box.y.size(), box.channels.size(), box.slices.size(), box.frames.size()},
                      {1, 0, static_cast<double>(box.x.begin), 0, 1, static_cast<double>(box.y.begin), 0, 0,
                       1}),
                box == input.region() ? Role::passThrough : Role::general),
          box_(box) {}

    static Interval pixelsOf(const Arguments& arguments, const char* start, const char* size, SpaceAxis axis,
                             int available) {
        const double first = std::round(arguments.length(start, axis));
        const double count = arguments.isAuto(size) ? std::max(available - first, 1.0)
                                                    : std::round(arguments.length(size, axis));
        if (first + count > available) {
            throw UsageError(concat(start, " + ", size, " is ", first + count, " pixels, but the image's ",
                                    size, " is only ", available));
        }
        return {static_cast<int>(first), static_cast<int>(first + count)};
    }

    static Interval planesOf(const Arguments& arguments, const std::string& noun, int available) {
        const int first = arguments.integer("first_" + noun);
        const int last =
            arguments.isAuto("last_" + noun) ? std::max(available, first) : arguments.integer("last_" + noun);
        if (last < first) throw UsageError(concat("last_", noun, " cannot be less than first_", noun));
        if (last > available)
            throw UsageError(concat("there is no ", noun, ' ', last, ": the image has ", available));
        return {first - 1, last};
    }

    static Region boxOf(const Arguments& arguments, const Shape& shape) {
        return {pixelsOf(arguments, "x", "width", SpaceAxis::x, shape.width),
                pixelsOf(arguments, "y", "height", SpaceAxis::y, shape.height),
                {0, shape.channels},
                planesOf(arguments, "slice", shape.slices),
                planesOf(arguments, "frame", shape.frames)};
    }

    Region box_;
};

class Flip final : public Stage {
public:
    Flip(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Flip(inputs.front(), std::array{&Region::x, &Region::y, &Region::slices,
                                          &Region::frames}[arguments.choice<int>("axis")]) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        const int size = (info().region().*axis_).end;
        return output.with(axis_, {size - (output.*axis_).end, size - (output.*axis_).begin});
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const KernelSpec spec = pixelPass(device, "flip", info().type, bytesPerSample(info().type));
        forEachLaunch(device, output.region(), 2, [&](const Region& part) {
            const DeviceImage from = inputs.front().view(inputRegion(0, part));
            KernelLayout layout = from.layout();
            const auto reverse = [&](auto& stride) {
                layout.offset += std::int64_t{(part.*axis_).size() - 1} * stride;
                stride = -stride;
            };
            if (axis_ == &Region::y) reverse(layout.pitch);
            if (axis_ == &Region::slices) reverse(layout.sliceStride);
            if (axis_ == &Region::frames) reverse(layout.frameStride);
            device.launch(spec, stripItems(output.view(part), spec.lanes, pixelPassRows), from.buffer(),
                          layout, output.view(part), static_cast<int>(axis_ == &Region::x));
        });
    }

private:
    Flip(const ImageInfo& input, Region::Axis axis)
        : Stage(moved(input, input.shape, mirrorOf(input.shape, axis)), Role::general), axis_(axis) {}

    static Matrix3 mirrorOf(const Shape& shape, Region::Axis axis) {
        if (axis == &Region::x) return {-1, 0, shape.width - 1.0, 0, 1, 0, 0, 0, 1};
        if (axis == &Region::y) return {1, 0, 0, 0, -1, shape.height - 1.0, 0, 0, 1};
        return {1, 0, 0, 0, 1, 0, 0, 0, 1};
    }

    Region::Axis axis_;
};

Parameter pixelsParameter(const char* name, const Value& initial, double least, const char* help) {
    return {name, ParameterType::length, initial, help, {least, 1 << 30}, {least, 2048}};
}

Parameter planeParameter(const char* name, const Value& initial, const char* help) {
    return {.name = name,
            .type = ParameterType::integer,
            .defaultValue = initial,
            .help = help,
            .range = {1, 1 << 20},
            .slider = {1, 200},
            .advanced = true};
}

}  // namespace

Operation cropOperation() {
    return {.name = "crop",
            .title = "Crop",
            .category = "Image",
            .help = "Keeps a rectangle, and of a stack a run of slices and frames.",
            .keywords = {"trim", "cut", "substack", "region", "roi"},
            .parameters = {pixelsParameter("x", 0.0, 0, "The first column to keep, from 0."),
                           pixelsParameter("y", 0.0, 0, "The first row to keep, from 0."),
                           pixelsParameter("width", Auto{}, 1, "By default, up to the right edge."),
                           pixelsParameter("height", Auto{}, 1, "By default, up to the bottom edge."),
                           planeParameter("first_slice", 1.0, "The first slice to keep."),
                           planeParameter("last_slice", Auto{},
                                          "The last slice to keep; by default the stack's last."),
                           planeParameter("first_frame", 1.0, "The first frame to keep."),
                           planeParameter("last_frame", Auto{},
                                          "The last frame to keep; by default the stack's last.")},
            .bind = bindStage<Crop>,
            .changesGrid = true};
}

Operation flipOperation() {
    return {.name = "flip",
            .title = "Flip",
            .category = "Image",
            .help = "Reverses the image along one axis.",
            .keywords = {"mirror", "reverse", "horizontal", "vertical"},
            .parameters = {choiceParameter(
                "axis", {"x", "y", "z", "t"},
                "x swaps left and right, y top and bottom; z and t reverse the slices and the frames.")},
            .bind = bindStage<Flip>,
            .changesGrid = true};
}

}  // namespace reticle
