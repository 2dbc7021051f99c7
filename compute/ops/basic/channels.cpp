#include "compute/base/error.hpp"
#include "compute/base/text.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/basic/basic.hpp"
#include "compute/ops/basic/pixel_pass.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

class Channel final : public Stage {
public:
    Channel(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Channel(inputs.front(), chosenChannels(arguments, inputs.front().shape.channels)) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return output.with(&Region::channels, output.channels.shifted(first_));
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        convertSamples(device, inputs.front().view(inputRegion(0, output.region())), output);
    }

private:
    Channel(const ImageInfo& input, Interval chosen)
        : Stage(outputOf(input, chosen),
                chosen.size() == input.shape.channels ? Role::passThrough : Role::general),
          first_(chosen.begin) {}

    static Interval chosenChannels(const Arguments& arguments, int available) {
        const int first = arguments.integer("channel");
        const int last = arguments.isAuto("last") ? first : arguments.integer("last");
        if (last < first) throw UsageError("last cannot be less than channel");
        if (first < 1 || last > available) {
            throw UsageError(
                concat("there is no channel ", last, ": the image has ", available, ", counted from 1"));
        }
        return {first - 1, last};
    }

    static ImageInfo outputOf(ImageInfo info, Interval chosen) {
        info.roles = {info.roles.rgb && chosen.contains(Interval{0, 3}),
                      info.roles.alpha && chosen.size() > 1 && chosen.end == info.shape.channels};
        info.shape.channels = chosen.size();
        return info;
    }

    int first_;
};

class Gray final : public Stage {
public:
    Gray(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(outputOf(inputs.front()),
                inputs.front().dataChannels().size() == 1 ? Role::passThrough : Role::general),
          isLuma_(inputs.front().roles.rgb && arguments.text("weights") == "luma"),
          mixed_(isLuma_ ? 3 : inputs.front().dataChannels().size()),
          inputChannels_(inputs.front().shape.channels) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return output.with(&Region::channels, {0, inputChannels_});
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const DeviceImage& input = inputs.front();
        if (output.region().channels.contains(1))
            convertSamples(device, input.channel(inputChannels_ - 1), output.channel(1));
        if (!output.region().channels.contains(0)) return;

        const KernelSpec spec =
            pixelPass(device, "gray", info().type, std::max(bytesPerSample(info().type), 2));
        forEachLaunch(device, output.channel(0).region(), 4.0 * mixed_, [&](const Region& part) {
            device.launch(spec, stripItems(output.view(part), spec.lanes, pixelPassRows), input.view(part),
                          output.view(part), mixed_, static_cast<int>(isLuma_));
        });
    }

private:
    static ImageInfo outputOf(const ImageInfo& input) {
        if (input.dataChannels().size() == 1) return input;
        ImageInfo output = input.asIntensity(input.type);
        output.roles.rgb = false;
        output.shape.channels = input.roles.alpha ? 2 : 1;
        return output;
    }

    bool isLuma_;
    int mixed_;
    int inputChannels_;
};

}  // namespace

Operation channelOperation() {
    constexpr Range anyChannel{1, 65535};
    constexpr Range usualChannels{1, 8};
    return {.name = "channel",
            .title = "Channel",
            .category = "Image",
            .help = "Keeps one channel, or a run of them.",
            .keywords = {"split channels", "extract", "select", "remove alpha"},
            .parameters = {{"channel", ParameterType::integer, 1.0,
                            "The channel to keep, or the first of them.", anyChannel, usualChannels},
                           {.name = "last",
                            .type = ParameterType::integer,
                            .help = "The last channel to keep. With 3, RGBA becomes RGB.",
                            .range = anyChannel,
                            .slider = usualChannels,
                            .advanced = true}},
            .bind = bindStage<Channel>};
}

Operation grayOperation() {
    return {
        .name = "gray",
        .title = "Grey",
        .category = "Image",
        .help = "Mixes the channels into one. Alpha is kept.",
        .keywords = {"grey", "grayscale", "greyscale", "luminance", "desaturate", "monochrome"},
        .parameters = {choiceParameter(
            "weights", {"luma", "equal"},
            "For RGB: 0.299 R + 0.587 G + 0.114 B, or the mean. Independent channels always get the mean.")},
        .bind = bindStage<Gray>};
}

}  // namespace reticle
