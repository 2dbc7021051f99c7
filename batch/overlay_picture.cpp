#include "batch/overlay_picture.hpp"

#include "compute/base/arithmetic.hpp"
#include "compute/view/contrast.hpp"
#include "compute/view/screen.hpp"

namespace reticle {
namespace {

constexpr int longestSide = 2048;

/// Null where the source cannot be laid under the objects.
NodePtr sourceUnder(const NodePtr& objects, const NodePtr& source) {
    try {
        const NodePtr aligned = alignedTo(source, objects);
        const Region covered = objects->info.region().with(&Region::channels, Interval::at(0));
        return aligned->info.region().contains(covered) ? aligned : nullptr;
    } catch (const UsageError&) {
        return nullptr;
    }
}

void paintIntensities(Screen& screen, const LazyImage& image, const ScreenGrid& grid) {
    const ImageInfo& info = image.info();
    const std::vector<std::string> luts = defaultLutNames(info.dataChannels().size(), info.roles.rgb);
    std::vector<ChannelPaint> paints;
    for (int channel = 0; channel < std::ssize(luts); ++channel) {
        ChannelPaint& paint =
            paints.emplace_back(ChannelPaint{.channel = channel, .lut = lutNamed(luts[channel])});
        if (info.roles.rgb && info.type == SampleType::u8) continue;
        const Region plane = info.region().with(PlaneIndex{channel, grid.slice, grid.frame});
        const Histogram histogram = histogramOf(image, plane);
        if (!histogram.counts.empty()) paint.limits = contrastLimits(image, plane, histogram);
    }
    screen.paint(image, paints);
}

void paintOutlines(Screen& screen, const LazyImage& image) {
    constexpr Color yellow = 0xffff00;
    ObjectPaint paint{.colors = distinctColors(), .fillOpacity = 0.15};
    if (image.info().kind == ImageKind::mask) paint.colors.fill(yellow);
    for (int channel = 0; channel < image.info().dataChannels().end; ++channel)
        screen.paintObjects(image, channel, paint);
}

}  // namespace

std::shared_ptr<HostImage> drawOverlay(Evaluator& evaluator, const Plan& plan) {
    const NodePtr& result = plan.result();
    const Shape& shape = result->info.shape;
    const int step = divideUp(std::max(shape.width, shape.height), longestSide);
    const auto axisFor = [step](int length) { return ScreenAxis{divideUp(length, step), 0, 1.0 * step}; };
    const ScreenGrid grid{axisFor(shape.width), axisFor(shape.height), shape.slices / 2, shape.frames / 2};

    Screen screen(evaluator.device(), grid);
    const bool hasObjects = result->info.kind != ImageKind::intensity;
    if (const NodePtr ground = hasObjects ? sourceUnder(result, plan.source()) : result)
        paintIntensities(screen, *evaluator.lazyImage(ground), grid);
    if (hasObjects) paintOutlines(screen, *evaluator.lazyImage(result));

    std::vector<Color> colors(static_cast<std::size_t>(grid.x.pixels) * grid.y.pixels);
    screen.read(colors.data());
    auto picture = std::make_shared<HostImage>(
        ImageInfo{.shape = {grid.x.pixels, grid.y.pixels, 3}, .roles = {.rgb = true}});
    for (int channel = 0; channel < 3; ++channel) {
        std::ranges::transform(colors, picture->view().row<std::uint8_t>({channel}, 0),
                               [channel](Color color) { return color >> (16 - 8 * channel) & 255; });
    }
    return picture;
}

}  // namespace reticle
