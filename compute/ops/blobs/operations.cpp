#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/blobs/scales.hpp"
#include "compute/ops/families.hpp"
#include "compute/ops/smoothing/gaussian.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

constexpr double maxSize = 500;

/// Less than 0.7 pixels would leave nearly all the noise.
double fineSigma(double size) {
    return std::max(size / 14, 0.7);
}

double coarseSigma(double size) {
    return 0.7 * size;
}

/// The sum of the products of two Gaussian kernels' weights.
double overlapOf(Sigmas a, Sigmas b) {
    double overlap = 1;
    for (const auto axis : {&Sigmas::x, &Sigmas::y, &Sigmas::z}) {
        const auto bell = [](int at, double sigma) {
            return at == 0 ? 1 : std::exp(-at * at / (2 * sigma * sigma));
        };
        const int reach = Sigmas{std::max(a.*axis, b.*axis)}.halo().x;
        double sumA = 0;
        double sumB = 0;
        double products = 0;
        for (int at = -reach; at <= reach; ++at) {
            sumA += bell(at, a.*axis);
            sumB += bell(at, b.*axis);
            products += bell(at, a.*axis) * bell(at, b.*axis);
        }
        overlap *= products / (sumA * sumB);
    }
    return overlap;
}

class EnhanceBlobs final : public Stage {
public:
    EnhanceBlobs(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front().asIntensity(SampleType::f32), Role::filter),
          givenSize_(arguments.isAuto("size") ? 0 : arguments.length("size")),
          minContrast_(arguments.number("min_contrast")),
          sign_(arguments.flag("dark") ? -1 : 1),
          isVolume_(arguments.flag("volume") && info().shape.slices > 1) {}

    void prepare(LazyInputs inputs) override {
        for (int channel = 0; channel < info().dataChannels().end; ++channel) {
            Channel& own = channels_.emplace_back(Channel{givenSize_});
            if (givenSize_ > 0 && minContrast_ == 0) continue;
            const Scales scales(*inputs.front(), channel, Scales::Reading::intensities);
            if (givenSize_ == 0) own.size = std::min(scales.objectSize(), maxSize);
            if (givenSize_ == 0)
                reportAutoValue(channel == 0 ? "size" : concat("size_c", channel + 1), own.size);

            const Sigmas fine = sigmasOf(fineSigma(own.size));
            const Sigmas coarse = sigmasOf(coarseSigma(own.size));
            const double gain =
                overlapOf(fine, fine) - 2 * overlapOf(fine, coarse) + overlapOf(coarse, coarse);
            own.floor = static_cast<float>(minContrast_ * scales.noiseAt(own.size / 8) * std::sqrt(gain));
        }
    }

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return regionFor(std::ranges::max(channels_, {}, &Channel::size), output);
    }

    double scratchBytesPerSample() const override { return 28; }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        for (int channel = output.region().channels.begin; channel < output.region().channels.end;
             ++channel) {
            computeChannel(device, inputs.front(), channels_[channel], output.channel(channel));
        }
    }

private:
    struct Channel {
        double size = 0;
        float floor = 0;
    };

    Sigmas sigmasOf(double alongX) const {
        const auto along = [&](int axis) {
            return std::min(alongX * info().calibration.pixelSize[0] / info().calibration.pixelSize[axis],
                            Sigmas::max);
        };
        return {alongX, along(1), isVolume_ ? along(2) : 0};
    }

    Region regionFor(const Channel& channel, const Region& output) const {
        return withAlignedColumns(regionWithHalo(info(), output, sigmasOf(coarseSigma(channel.size)).halo()),
                                  info().shape.width);
    }

    void computeChannel(Device& device, const DeviceImage& input, const Channel& channel,
                        const DeviceImage& output) const {
        const DeviceImage floats(device, info(), regionFor(channel, output.region()).within(info().region()));
        convertSamples(device, input.view(floats.region()), floats);
        const DeviceImage fine(device, info(), output.region());
        const DeviceImage coarse(device, info(), output.region());
        gaussianBlur(device, floats, fine, sigmasOf(fineSigma(channel.size)));
        gaussianBlur(device, floats, coarse, sigmasOf(coarseSigma(channel.size)));

        constexpr int rows = 4;
        const KernelSpec spec{.file = "ops/blobs/difference.cl",
                              .entry = "keep_excess",
                              .group = stripGroup(device),
                              .type = SampleType::f32,
                              .lanes = lanesFor(device, sizeof(float)),
                              .defines = {{"ROWS", rows}}};
        forEachLaunch(device, output.region(), 4, [&](const Region& part) {
            device.launch(spec, stripItems(output.view(part), spec.lanes, rows), fine.view(part),
                          coarse.view(part), sign_, channel.floor, output.view(part));
        });
    }

    /// 0 for auto.
    double givenSize_;
    double minContrast_;
    float sign_;
    bool isVolume_;
    std::vector<Channel> channels_;
};

}  // namespace

std::vector<Operation> blobOperations() {
    return {
        {.name = "enhance_blobs",
         .title = "Enhance blobs",
         .category = "Segment",
         .help =
             "Keeps by how much round objects outshine their surroundings: a Gaussian blur of a fourteenth "
             "of their size, less one of 0.7 times their size. Gives f32, and 0 for the background.",
         .keywords = {"difference of gaussians", "dog", "band pass", "nuclei", "spots"},
         .parameters = {{.name = "size",
                         .type = ParameterType::length,
                         .defaultValue = Auto{},
                         .help = "About the width of the objects. auto takes the scale with the most detail.",
                         .range = {2, maxSize},
                         .slider = {2, 100}},
                        {.name = "min_contrast",
                         .defaultValue = 3.0,
                         .help = "Results within this many deviations of their noise become 0.",
                         .range = {0, 1000},
                         .slider = {0, 10}},
                        {.name = "dark",
                         .type = ParameterType::boolean,
                         .defaultValue = false,
                         .help = "The objects are darker than their surroundings."},
                        {.name = "volume",
                         .type = ParameterType::boolean,
                         .defaultValue = false,
                         .help = "Blurs along z too."}},
         .bind = bindStage<EnhanceBlobs>}};
}

}  // namespace reticle
