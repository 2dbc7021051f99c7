#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/basic/basic.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

/// The twin of the methods in project.cl.
enum class Projection { maximum, mean, sum, minimum };

class Project final : public Stage {
public:
    Project(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Project(inputs.front(), axisOf(arguments, inputs.front().shape),
                  arguments.choice<Projection>("method")) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return output.with(axis_, {0, count_});
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const auto projectChannels = [&](Interval channels, Projection method) {
            const Region part =
                output.region().with(&Region::channels, channels.within(output.region().channels));
            if (!part.isEmpty()) project(device, inputs.front(), output.view(part), method);
        };
        projectChannels(info().dataChannels(), method_);
        projectChannels({info().dataChannels().end, info().shape.channels}, Projection::maximum);
        fillOutsideValidArea(device, output);
    }

private:
    Project(const ImageInfo& input, Region::Axis axis, Projection method)
        : Stage(outputOf(input, axis, method), Role::general),
          axis_(axis),
          count_((input.region().*axis).size()),
          method_(method) {}

    static Region::Axis axisOf(const Arguments& arguments, const Shape& shape) {
        const std::string& axis = arguments.text("axis");
        return axis == "t" || (axis == "auto" && shape.slices == 1) ? &Region::frames : &Region::slices;
    }

    static ImageInfo outputOf(ImageInfo info, Region::Axis axis, Projection method) {
        if (method == Projection::mean) info = info.asIntensity(SampleType::f32);
        if (method == Projection::sum)
            info = info.asIntensity(isFloat(info.type) ? info.type : SampleType::i64);
        (axis == &Region::slices ? info.shape.slices : info.shape.frames) = 1;
        if (axis == &Region::slices && info.kind == ImageKind::labels3d) info.kind = ImageKind::labels2d;
        return info;
    }

    void project(Device& device, const DeviceImage& input, const DeviceImage& output,
                 Projection method) const {
        // A CPU's work-item takes a whole cache line from each plane.
        constexpr int cacheLineBytes = 64;
        const int sampleBytes = bytesPerSample(input.type());
        const KernelSpec spec{
            .file = "ops/basic/project.cl",
            .entry = "project",
            .group = stripGroup(device),
            .type = input.type(),
            .lanes = device.isGpuShaped() ? lanesFor(device, std::max(sampleBytes, 2))
                                          : cacheLineBytes / sampleBytes,
            .defines = {{"METHOD", static_cast<int>(method)}, {"RESULT_TYPE", nameOf(output.type())}}};
        const std::int64_t stride = axis_ == &Region::slices ? input.strides().slice : input.strides().frame;
        forEachLaunch(device, output.region(), 4.0 * count_, [&](const Region& part) {
            device.launch(spec, stripItems(output.view(part), spec.lanes, 1), input.view(part),
                          output.view(part), stride, count_);
        });
    }

    Region::Axis axis_;
    int count_;
    Projection method_;
};

}  // namespace

Operation projectOperation() {
    return {
        .name = "project",
        .title = "Project",
        .category = "Image",
        .help =
            "Combines a stack's slices or frames into one. The mean is f32, and the sum of integers i64. "
            "Only the sum propagates NaN.",
        .keywords = {"z project", "maximum intensity", "mip", "average", "flatten", "projection"},
        .parameters = {choiceParameter("method", {"max", "mean", "sum", "min"},
                                       "How the planes are combined."),
                       choiceParameter("axis", {"auto", "z", "t"},
                                       "Along slices or frames. auto takes z if there are several slices.")},
        .bind = bindStage<Project>};
}

}  // namespace reticle
