#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/warps/matrix_warp.hpp"
#include "compute/ops/warps/warps.hpp"

namespace reticle {
namespace {

/// The twin of Reach in resize.cl.
struct Reach {
    std::int32_t first, count, weights, unused;
};

double catmullRom(double distance) {
    const double d = std::abs(distance);
    return d < 1 ? (1.5 * d - 2.5) * d * d + 1 : ((2.5 - 0.5 * d) * d - 4) * d + 2;
}

/// One axis, of which `from` pixels become `to`. Its arithmetic is in whole numbers of 1 / (2 × to) pixel.
struct Scaling {
    std::int64_t from;
    std::int64_t to;
    Interpolation interpolation;

    bool averages() const { return to < from && interpolation != Interpolation::nearest; }
    Scaling unchanged(std::int64_t size) const { return {size, size, interpolation}; }

    /// The input's pixels that have weight in an output pixel, which may lie outside the image.
    Interval taps(std::int64_t index) const {
        const auto interval = [](std::int64_t first, std::int64_t end) {
            return Interval{static_cast<int>(first), static_cast<int>(end)};
        };
        if (averages()) return interval(index * from / to, divideUp((index + 1) * from, to));
        const std::int64_t centre = (2 * index + 1) * from;
        if (interpolation == Interpolation::nearest || centre % (2 * to) == to)
            return interval(centre / (2 * to), centre / (2 * to) + 1);
        const std::int64_t after = (centre + to) / (2 * to);
        return interval(after, after).grown(interpolation == Interpolation::cubic ? 2 : 1);
    }

    double weight(std::int64_t index, std::int64_t tap) const {
        if (averages()) {
            const std::int64_t overlap =
                std::min((tap + 1) * to, (index + 1) * from) - std::max(tap * to, index * from);
            return static_cast<double>(overlap) / static_cast<double>(from);
        }
        if (interpolation == Interpolation::nearest) return 1;
        const double distance =
            static_cast<double>((2 * index + 1) * from - (2 * tap + 1) * to) / static_cast<double>(2 * to);
        return interpolation == Interpolation::cubic ? catmullRom(distance) : 1 - std::abs(distance);
    }

    /// All the taps of some output pixels, within the image.
    Interval reach(Interval output) const {
        // A pixel that falls on one of the input has fewer taps than its neighbours.
        const int spare = to > from ? 1 : 0;
        return Interval{taps(output.begin).begin, taps(output.end - 1).end}.grown(spare).within(
            {0, static_cast<int>(from)});
    }

    /// How far a tap can lie from the pixel under an output pixel's centre.
    int halo() const { return static_cast<int>(from / to / 2) + 2; }

    /// Appends the weights. Those of taps outside the image go to its edge.
    std::vector<Reach> tabulate(std::vector<double>& weights) const {
        std::vector<Reach> reaches(to);
        for (int index = 0; index < to; ++index) {
            const Interval all = taps(index);
            const Interval inside = all.within({0, static_cast<int>(from)});
            const int start = static_cast<int>(weights.size());
            weights.resize(start + inside.size());
            for (int tap = all.begin; tap < all.end; ++tap)
                weights[start + std::clamp(tap - inside.begin, 0, inside.size() - 1)] += weight(index, tap);
            reaches[index] = {inside.begin, inside.size(), start};
        }
        return reaches;
    }
};

/// The size of a Real, or of a sample where that is larger.
int sumBytes(const Device& device, SampleType type) {
    return std::max(bytesPerSample(type), bytesPerSample(realTypeFor(device, type)));
}

/// One run of the kernel, with its tables on the device.
class Resampling {
public:
    Resampling(Device& device, const std::array<Scaling, 3>& axes, SampleType type)
        : scale_(static_cast<double>(axes[0].to) / static_cast<double>(axes[0].from)) {
        std::vector<double> weights;
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            const std::size_t before = weights.size();
            reaches_[axis] = device.upload(axes[axis].tabulate(weights));
            tapsPerSample_ *=
                static_cast<double>(weights.size() - before) / static_cast<double>(axes[axis].to);
        }
        weights_ = realTypeFor(device, type) == SampleType::f64
                       ? device.upload(weights)
                       : device.upload(std::vector<float>(weights.begin(), weights.end()));
    }

    void run(Device& device, const Sampling& sampling, const DeviceImage& input,
             const DeviceImage& output) const {
        const int rows = device.isGpuShaped() ? 2 : 4;
        const int lineColumns = 4096 / sumBytes(device, input.type());
        KernelSpec spec =
            sampling.kernel("ops/warps/resize.cl", "resize", {device.isGpuShaped() ? 128 : 1}, input.type());
        spec.lanes = lanesFor(device, sumBytes(device, input.type()));
        spec.defines.insert(spec.defines.end(), {{"ROWS", rows}, {"LINE_COLUMNS", lineColumns}});

        // A line starts at a whole vector, and has room for the outermost taps.
        const int fitting = static_cast<int>(std::min((lineColumns - spec.lanes - 8) * scale_, 2048.0));
        const int tileColumns = fitting > 64 ? roundDown(fitting, 32) : std::max(fitting, 1);
        forEachLaunch(device, output.region(), 10 + 2 * tapsPerSample_, [&](const Region& part) {
            const Region& held = input.region();
            const Extent groups = stripItems(output.view(part), tileColumns, rows);
            device.launch(spec, {groups.x * spec.group.x, groups.y, groups.z},
                          input.view({held.x, held.y, part.channels, held.slices, part.frames}),
                          held.slices.begin, output.view(part), part.slices.begin, tileColumns, reaches_[0],
                          reaches_[1], reaches_[2], weights_);
        });
    }

private:
    /// Along x.
    double scale_;
    std::array<Buffer, 3> reaches_;
    Buffer weights_;
    double tapsPerSample_ = 1;
};

/// For sizes that the sampler cannot give, as they average or cross slices.
class Resize final : public Stage {
public:
    Resize(const ImageInfo& input, ImageInfo output, const std::array<Scaling, 3>& axes, Sampling sampling)
        : Stage(std::move(output), Role::general), input_(input), axes_(axes), sampling_(sampling) {
        // The kernel only asks whether to copy samples, or to round and saturate sums.
        if (sampling_.interpolation == Interpolation::linear) sampling_.interpolation = Interpolation::cubic;
    }

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return pixelsFor(output).grown(input_.validArea.isWhole() ? Halo{}
                                                                  : Halo{2 * halo().x, 2 * halo().y});
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        DeviceImage source = inputs.front();
        if (!input_.validArea.isWhole())
            source = withBorder(device, source, pixelsFor(output.region()), halo(),
                                {BorderRule::nearest, sampling_.fill});
        if (const int factor = binningFactor(); factor > 0) {
            bin(device, factor, source, output);
        } else {
            resample(device, source, output);
        }
        fillOutsideValidArea(device, output);
    }

private:
    /// The side of a small square of pixels that makes each new one, or 0.
    int binningFactor() const {
        const auto& [x, y, z] = axes_;
        const std::int64_t factor = x.from / x.to;
        const bool isWhole =
            x.averages() && x.from == factor * x.to && y.from == factor * y.to && z.from == z.to;
        return isWhole && factor <= 4 ? static_cast<int>(factor) : 0;
    }

    void bin(Device& device, int factor, const DeviceImage& input, const DeviceImage& output) const {
        // Neighbours on a GPU should read no more than 32 bytes apart.
        const int gpuLanes = std::clamp(32 / (factor > 2 ? 4 : 2) / bytesPerSample(input.type()), 2, 8);
        const int lanes = device.isGpuShaped() ? gpuLanes : lanesFor(device, sumBytes(device, input.type()));
        const KernelSpec spec{.file = "ops/warps/bin.cl",
                              .entry = "bin",
                              .group = stripGroup(device),
                              .type = input.type(),
                              .lanes = lanes,
                              .defines = {{"FACTOR", factor}}};
        forEachLaunch(device, output.region(), 4.0 * factor * factor, [&](const Region& part) {
            device.launch(spec, stripItems(output.view(part), lanes, 1), input.view(pixelsFor(part)),
                          output.view(part));
        });
    }

    void resample(Device& device, DeviceImage input, const DeviceImage& output) {
        const auto& [x, y, z] = axes_;
        if (passes_.empty()) {
            // A tall box of taps would leave too few work-items, each with too much to do.
            if (x.averages() && y.averages() && y.from > 64 * y.to)
                passes_.emplace_back(device, std::array{x.unchanged(x.from), y, z.unchanged(z.from)},
                                     input_.type);
            passes_.emplace_back(device, std::array{x, passes_.empty() ? y : y.unchanged(y.to), z},
                                 input_.type);
        }
        if (passes_.size() > 1) {
            const DeviceImage flattened(device, input_,
                                        pixelsFor(output.region()).with(&Region::y, output.region().y));
            passes_.front().run(device, sampling_, input, flattened);
            input = flattened;
        }
        passes_.back().run(device, sampling_, input, output);
    }

    Halo halo() const { return {axes_[0].halo(), axes_[1].halo()}; }

    Region pixelsFor(const Region& output) const {
        return {axes_[0].reach(output.x), axes_[1].reach(output.y), output.channels,
                axes_[2].reach(output.slices), output.frames};
    }

    ImageInfo input_;
    std::array<Scaling, 3> axes_;
    Sampling sampling_;
    std::vector<Resampling> passes_;
};

Shape wantedShape(const Arguments& arguments, const Shape& input) {
    const std::optional<double> width = arguments.numberUnlessAuto("width");
    const std::optional<double> height = arguments.numberUnlessAuto("height");
    double scale = arguments.number("scale");
    if (width || height) scale = width ? *width / input.width : *height / input.height;
    return resizedShape(input, width.value_or(std::round(input.width * scale)),
                        height.value_or(std::round(input.height * scale)),
                        std::round(input.slices * arguments.number("scale_z")));
}

std::unique_ptr<Stage> bindResize(const Arguments& arguments, std::span<const ImageInfo> inputs) {
    const ImageInfo& input = inputs.front();
    const Shape shape = wantedShape(arguments, input.shape);
    const Sampling sampling(arguments, input);
    const std::array axes{Scaling{input.shape.width, shape.width, sampling.interpolation},
                          Scaling{input.shape.height, shape.height, sampling.interpolation},
                          Scaling{input.shape.slices, shape.slices, sampling.interpolation}};

    const double across = 1.0 * input.shape.width / shape.width;
    const double down = 1.0 * input.shape.height / shape.height;
    const Matrix3 matrix{across, 0, (across - 1) / 2, 0, down, (down - 1) / 2, 0, 0, 1};
    if (across <= 1 && down <= 1 && shape.slices == input.shape.slices)
        return std::make_unique<MatrixWarp>(input, shape, matrix, sampling);

    ImageInfo output = warpedInfo(input, shape, matrix, sampling.fill);
    if (input.calibration.isCalibrated())
        output.calibration.pixelSize[2] *= 1.0 * input.shape.slices / shape.slices;
    return std::make_unique<Resize>(input, std::move(output), axes, sampling);
}

Parameter scaleParameter(std::string name, std::string help) {
    return {.name = std::move(name),
            .defaultValue = 1.0,
            .help = std::move(help),
            .range = {1e-6, 1e6},
            .slider = {0.1, 4},
            .unit = "×"};
}

}  // namespace

Operation resizeOperation() {
    return {
        .name = "resize",
        .title = "Resize",
        .category = "Geometry",
        .help =
            "Changes the number of pixels, and their size to match. When it shrinks, it averages the area "
            "that each new pixel covers, unless the interpolation is nearest.",
        .keywords = {"scale", "rescale", "resample", "bin", "downsample", "upsample", "enlarge", "isotropic"},
        .parameters = withSamplingParameters(
            {scaleParameter("scale", "Multiplies the width and height, unless one of them is given."),
             scaleParameter("scale_z", "Multiplies the number of slices."),
             sideParameter("width", "The new width. Given alone, it keeps the proportions."),
             sideParameter("height", "The new height. Given alone, it keeps the proportions.")}),
        .bind = bindResize,
        .changesGrid = true};
}

}  // namespace reticle
