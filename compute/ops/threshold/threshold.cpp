#include "compute/ops/threshold/threshold.hpp"

#include "compute/base/error.hpp"
#include "compute/kernels/border.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/histogram/counting.hpp"
#include "compute/ops/sums/box_sums.hpp"
#include "compute/ops/threshold/grey_image.hpp"
#include "compute/ops/threshold/levels.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

enum class Method { otsu, li, triangle, sauvola, manual };

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Range nothing{infinity, -infinity};

/// The least sample above a level.
double above(SampleType type, double level) {
    if (type == SampleType::f32) return std::nextafter(static_cast<float>(level), INFINITY);
    return type == SampleType::f64 ? std::nextafter(level, infinity) : std::floor(level) + 1;
}

/// What a stack or a plane keeps, and the level if a method found one.
struct Decision {
    Range kept;
    std::optional<double> level;
};

class Threshold final : public Stage {
public:
    Threshold(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(maskFor(inputs.front()), Role::general),
          input_(inputs.front()),
          method_(arguments.choice<Method>("method")),
          usesGrey_(input_.roles.rgb && arguments.isAuto("channel")),
          channel_(usesGrey_ ? 0 : channelOf(arguments, input_)),
          dark_(arguments.flag("dark")),
          perPlane_(arguments.text("per") == "plane"),
          minContrast_(arguments.number("min_contrast")),
          given_{arguments.numberUnlessAuto("min").value_or(-infinity),
                 arguments.numberUnlessAuto("max").value_or(infinity)},
          radius_(method_ == Method::sauvola ? static_cast<int>(arguments.length("radius")) : 0),
          k_(arguments.number("k")) {
        if (given_.min > given_.max)
            throw UsageError(concat("min (", given_.min, ") is above max (", given_.max, "). Swap them"));
        if (method_ == Method::sauvola && given_ != Range{})
            throw UsageError(
                "sauvola finds a level for each pixel. Set min and max to auto, or use method=manual");
    }

    void prepare(LazyInputs inputs) override {
        const GreyImage grey(*inputs.front());
        const LazyImage& image = usesGrey_ ? grey : *inputs.front();
        const Region stack = inChannel(info().region());
        if (method_ == Method::sauvola) findSauvolaRange(image, stack);

        const Selection selection{image, stack, perPlane_};
        if (needsHistogram()) {
            // scikit-image takes floats in 256 bins, but for Li's method as they are.
            const int bins = isFloat(input_.type) && method_ != Method::li ? 256 : 1 << 15;
            forEachDistribution(selection, bins,
                                [&](const Distribution& samples) { decisions_.push_back(decide(samples)); });
        } else {
            decisions_.assign(selection.resultCount(), {given_});
        }

        std::vector<Decision> found;
        std::ranges::copy_if(decisions_, std::back_inserter(found),
                             [](const Decision& each) { return each.level.has_value(); });
        // Of many planes' levels, the middle one is shown.
        std::ranges::sort(found, {}, &Decision::level);
        const Decision shown = found.empty() ? decisions_.front() : found[found.size() / 2];
        if (shown.level) reportAutoValue("level", *shown.level);
        if (method_ == Method::manual) return;
        if (std::isfinite(shown.kept.min)) reportAutoValue("min", shown.kept.min);
        if (std::isfinite(shown.kept.max)) reportAutoValue("max", shown.kept.max);
    }

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        const Region needed = regionWithHalo(input_, inChannel(output), {radius_, radius_});
        return usesGrey_ ? GreyImage::colorRegion(input_, needed) : needed;
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const DeviceImage input = usesGrey_ ? GreyImage::of(device, inputs.front()) : inputs.front();
        if (method_ == Method::sauvola) {
            keepAboveLocalLevels(device, input, output);
        } else {
            keepBetweenBounds(device, input, output);
        }
        fillOutsideValidArea(device, output);
    }

private:
    static ImageInfo maskFor(ImageInfo info) {
        info.shape.channels = 1;
        info.type = SampleType::u8;
        info.roles = {};
        info.kind = ImageKind::mask;
        info.validArea = info.validArea.withFill(0);
        return info;
    }

    static int channelOf(const Arguments& arguments, const ImageInfo& input) {
        const int channels = input.dataChannels().size();
        if (arguments.isAuto("channel")) {
            if (channels == 1) return 0;
            throw UsageError(concat("the image has ", channels, " channels. Choose one, as in channel=1"));
        }
        const int channel = arguments.integer("channel");
        if (channel > input.shape.channels)
            throw UsageError(
                concat("there is no channel ", channel, ": the image has ", input.shape.channels));
        return channel - 1;
    }

    Region inChannel(const Region& region) const {
        return region.with(&Region::channels, Interval::at(channel_));
    }

    const Decision& decisionFor(PlaneIndex plane) const {
        return decisions_[perPlane_ ? planeNumber(info().region(), plane) : 0];
    }

    bool needsHistogram() const {
        if (method_ == Method::sauvola) return minContrast_ > 0;
        return method_ != Method::manual && std::isinf(dark_ ? given_.max : given_.min);
    }

    Decision decide(const Distribution& distribution) const {
        if (distribution.counts.size() < 2) return {nothing};
        const double level = method_ == Method::li         ? liLevel(distribution)
                             : method_ == Method::triangle ? triangleLevel(distribution)
                                                           : otsuLevel(distribution);
        if (minContrast_ > 0 && contrastAt(distribution, level, dark_) < minContrast_) return {nothing};
        if (method_ == Method::sauvola) return {given_};
        if (dark_) return {{given_.min, isFloat(input_.type) ? level : std::floor(level)}, level};
        return {{above(input_.type, level), given_.max}, level};
    }

    void findSauvolaRange(const LazyImage& image, const Region& stack) {
        sauvolaRange_ = {lowestSample(input_.type), highestSample(input_.type)};
        if (bytesPerSample(input_.type) > 2)
            sauvolaRange_ = Binning::over(sampleRange(image, stack).value_or(Range{0, 1}), 1).range;
    }

    void keepBetweenBounds(Device& device, const DeviceImage& input, const DeviceImage& output) const {
        constexpr int rows = 4;
        const KernelSpec spec{.file = "ops/threshold/threshold.cl",
                              .entry = "keep_between",
                              .group = stripGroup(device),
                              .type = input.type(),
                              .lanes = lanesFor(device, bytesPerSample(input.type())),
                              .defines = {{"ROWS", rows}}};
        forEachLaunch(device, output.region(), 4, [&](const Region& part) {
            std::vector<SampleBounds> bounds(part.planeCount());
            for (int index = 0; index < std::ssize(bounds); ++index)
                bounds[index] = SampleBounds::of(input.type(), decisionFor(part.plane(index)).kept);
            device.launch(spec, stripItems(output.view(part), spec.lanes, rows), input.view(inChannel(part)),
                          output.view(part), device.upload(bounds));
        });
    }

    void keepAboveLocalLevels(Device& device, const DeviceImage& input, const DeviceImage& output) const {
        constexpr int bytesPerBox = 24;
        const Region& region = output.region();
        const DeviceImage padded =
            withBorder(device, input, inChannel(region), {radius_, radius_}, {BorderRule::mirror});
        const KernelSpec spec{.file = "ops/threshold/sauvola.cl", .entry = "sauvola"};
        sumBoxes(device, spec, bytesPerBox, padded, output, radius_, [&](KernelArguments& arguments) {
            addSample(arguments, widestType(device), std::clamp(0.0, sauvolaRange_.min, sauvolaRange_.max));
            addSample(arguments, widestType(device), k_);
            addSample(arguments, widestType(device), sauvolaRange_.max / 2 - sauvolaRange_.min / 2);
            arguments.add(static_cast<int>(dark_));
        });
        for (int index = 0; index < region.planeCount(); ++index) {
            const Region plane = region.with(region.plane(index));
            if (decisionFor(region.plane(index)).kept == nothing)
                keepBetweenBounds(device, padded, output.view(plane));
        }
    }

    ImageInfo input_;
    Method method_;
    bool usesGrey_;
    int channel_;
    bool dark_;
    bool perPlane_;
    double minContrast_;
    Range given_;
    int radius_;
    double k_;
    /// Half of this is the deviation at which Sauvola's level is the local mean.
    Range sauvolaRange_;
    std::vector<Decision> decisions_;
};

}  // namespace

Operation thresholdOperation() {
    return {
        .name = "threshold",
        .title = "Threshold",
        .category = "Segment",
        .help = "Separates objects from their background, as a mask of 0 and 255.",
        .keywords = {"binary", "binarize", "segment", "mask", "otsu", "auto threshold", "local threshold"},
        .parameters =
            {choiceParameter(
                 "method", {"otsu", "li", "triangle", "sauvola", "manual"},
                 "otsu suits two clear classes, li uneven brightness, triangle a few faint objects "
                 "and sauvola dark marks on uneven ground. manual keeps min ≤ value ≤ max."),
             {.name = "min",
              .type = ParameterType::level,
              .defaultValue = Auto{},
              .help = "The least value kept. auto leaves it to the method, or open for manual and dark."},
             {.name = "max",
              .type = ParameterType::level,
              .defaultValue = Auto{},
              .help = "The greatest value kept. auto leaves it open, or with dark to the method."},
             {.name = "dark",
              .type = ParameterType::boolean,
              .defaultValue = false,
              .help = "The objects are darker than their background."},
             {.name = "channel",
              .type = ParameterType::integer,
              .defaultValue = Auto{},
              .help = "The channel to read. auto takes the only one, or the grey value of RGB.",
              .range = {1, 65535},
              .slider = {1, 8}},
             choiceParameter("per", {"stack", "plane"},
                             "One level for all slices and frames, or one for each."),
             {.name = "min_contrast",
              .defaultValue = 0.0,
              .help = "The mask stays empty unless the objects' mean is this many noise deviations from the "
                      "background's. 4 keeps a blank field empty.",
              .range = {.min = 0},
              .slider = {0, 10}},
             {.name = "radius",
              .type = ParameterType::length,
              .defaultValue = 15.0,
              .help = "For sauvola, how far the square that sets a pixel's level reaches.",
              .range = {1, largestBoxRadius},
              .slider = {1, 100}},
             {.name = "k",
              .defaultValue = 0.2,
              .help =
                  "For sauvola, how far below the local mean the level lies in flat areas, as a fraction.",
              .range = {-1, 1},
              .advanced = true}},
        .bind = bindStage<Threshold>};
}

}  // namespace reticle
