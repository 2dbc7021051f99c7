#include "compute/base/error.hpp"
#include "compute/base/text.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/basic/basic.hpp"
#include "compute/ops/basic/pixel_pass.hpp"
#include "compute/ops/histogram/counting.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

Range rangeOf(const LazyImage& image, Interval channels) {
    return sampleRange(image, image.info().region().with(&Region::channels, channels)).value_or(Range{0, 0});
}

class Convert final : public Stage {
public:
    Convert(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(outputOf(arguments, inputs.front()), roleOf(arguments, inputs.front())),
          isScaled_(isScaled(arguments)),
          min_(arguments.numberUnlessAuto("min")),
          max_(arguments.numberUnlessAuto("max")) {
        if (!isScaled_ && (min_ || max_)) throw UsageError("min and max need scale=range");
        if (min_ && max_ && *min_ >= *max_) throw UsageError("min must be less than max");
    }

    void prepare(LazyInputs inputs) override {
        if (!isScaled_) return;
        const LazyImage& input = *inputs.front();
        const Range data = min_ && max_ ? Range{} : rangeOf(input, info().dataChannels());
        const Range from{min_.value_or(data.min), max_.value_or(data.max)};
        if (!min_) reportAutoValue("min", from.min);
        if (!max_) reportAutoValue("max", from.max);
        const Range to =
            isFloat(info().type) ? Range{0, 1} : Range{lowestSample(info().type), highestSample(info().type)};
        scale_ = from.max > from.min ? (to.max - to.min) / (from.max - from.min) : 0;
        offset_ = to.min - from.min * scale_;

        if (!info().roles.alpha) return;
        // Wider types have no value that is agreed to mean opaque.
        const SampleType type = input.info().type;
        const double opaque = bytesPerSample(type) <= 2
                                  ? highestSample(type)
                                  : rangeOf(input, Interval::at(info().shape.channels - 1)).max;
        alphaScale_ = opaque > 0 ? to.max / opaque : 0;
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const auto convert = [&](Interval channels, double scale, double offset) {
            const Region part =
                output.region().with(&Region::channels, channels.within(output.region().channels));
            if (!part.isEmpty())
                convertSamples(device, inputs.front().view(part), output.view(part), scale, offset);
        };
        convert(info().dataChannels(), scale_, offset_);
        convert({info().dataChannels().end, info().shape.channels}, alphaScale_, 0);
        fillOutsideValidArea(device, output);
    }

private:
    static bool isScaled(const Arguments& arguments) { return arguments.text("scale") == "range"; }

    static ImageInfo outputOf(const Arguments& arguments, const ImageInfo& input) {
        ImageInfo output = input.asIntensity(arguments.choice<SampleType>("type"));
        if (!isScaled(arguments) && !isFloat(output.type)) output.kind = input.kind;
        return output;
    }

    static Role roleOf(const Arguments& arguments, const ImageInfo& input) {
        return !isScaled(arguments) && arguments.choice<SampleType>("type") == input.type ? Role::passThrough
                                                                                          : Role::general;
    }

    bool isScaled_;
    std::optional<double> min_;
    std::optional<double> max_;
    double scale_ = 1;
    double offset_ = 0;
    double alphaScale_ = 1;
};

class Invert final : public Stage {
public:
    Invert(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front(), Role::filter), level_(arguments.numberUnlessAuto("level")) {
        if (info().kind == ImageKind::labels2d || info().kind == ImageKind::labels3d) {
            throw UsageError("labels cannot be inverted. Invert the mask before it is labelled");
        }
        if (info().kind == ImageKind::mask && !level_) level_ = 255;
    }

    void prepare(LazyInputs inputs) override {
        if (level_) return;
        if (isFloat(info().type)) {
            const Range data = rangeOf(*inputs.front(), info().dataChannels());
            level_ = data.min + data.max;
        } else {
            level_ = lowestSample(info().type) < 0 ? -1 : highestSample(info().type);
        }
        reportAutoValue("level", *level_);
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const SampleType type = info().type;
        const KernelSpec spec = pixelPass(device, "invert", type, bytesPerSample(type));
        // The twin of Level. Beyond the limit every result saturates, and the subtraction could overflow.
        const SampleType wideInteger = bytesPerSample(type) <= 2 ? SampleType::i32 : SampleType::i64;
        const double limit = 4 * highestSample(type);
        forEachLaunch(device, output.region(), 4, [&](const Region& part) {
            KernelArguments arguments;
            arguments.add(inputs.front().view(part));
            arguments.add(output.view(part));
            addSample(arguments, isFloat(type) ? type : wideInteger, std::clamp(*level_, -limit, limit));
            device.launchWith(spec, stripItems(output.view(part), spec.lanes, pixelPassRows), arguments);
        });
    }

private:
    std::optional<double> level_;
};

}  // namespace

Operation convertOperation() {
    std::vector<std::string> types;
    types.reserve(allSampleTypes.size());
    for (const SampleType type : allSampleTypes) types.emplace_back(nameOf(type));
    return {
        .name = "convert",
        .title = "Convert type",
        .category = "Image",
        .help =
            "Changes the sample type. Values that the new type cannot hold saturate, unless they are scaled.",
        .keywords = {"8-bit", "16-bit", "32-bit", "float", "bit depth", "cast", "rescale", "normalize"},
        .parameters = {choiceParameter("type", types, "The new sample type."),
                       choiceParameter(
                           "scale", {"none", "range"},
                           "Keep the values, or stretch min to max over the whole type (0 to 1 for floats)."),
                       {.name = "min",
                        .type = ParameterType::level,
                        .help = "The value that becomes the lowest; by default the image's least.",
                        .advanced = true},
                       {.name = "max",
                        .type = ParameterType::level,
                        .help = "The value that becomes the highest; by default the image's greatest.",
                        .advanced = true}},
        .bind = bindStage<Convert>};
}

Operation invertOperation() {
    return {.name = "invert",
            .title = "Invert",
            .category = "Image",
            .help = "Swaps bright and dark: each value v becomes level − v.",
            .keywords = {"negative", "complement", "not"},
            .parameters = {{.name = "level",
                            .type = ParameterType::level,
                            .help = "By default the type's lowest plus its highest value, and for floats the "
                                    "image's. Use 4095 for 12-bit data."}},
            .bind = bindStage<Invert>};
}

}  // namespace reticle
