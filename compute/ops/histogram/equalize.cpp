#include "compute/ops/histogram/equalize.hpp"

#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/histogram/counting.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

constexpr double smallestTile = 16;

/// The twin of CurveLayout in equalize.cl.
struct CurveLayout {
    std::int64_t firstCurve;
    std::int32_t bins, cellsAcross, cellsDown, imageWidth, imageHeight;
};

/// Planes that are on the device already.
class ResidentImage final : public LazyImage {
public:
    ResidentImage(Device& device, DeviceImage image) : device_(device), image_(std::move(image)) {}

    const ImageInfo& info() const override { return image_.info(); }
    Device& device() const override { return device_; }
    DeviceImage read(const Region& region) const override { return image_.view(region); }
    void forEachTile(const Region& region, const TileVisitor& visit) const override { visit(read(region)); }

private:
    Device& device_;
    DeviceImage image_;
};

/// A curve for each cell of each of some whole planes.
struct Curves {
    Region planes;
    Binning binning;
    Range output;
    Buffer points;
};

class Equalize final : public Stage {
public:
    Equalize(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front().asIntensity(inputs.front().type), Role::filter),
          isLocal_(arguments.text("method") == "clahe"),
          clip_(arguments.number("clip")) {
        if (!isLocal_) return;
        const auto cellsAlong = [&](SpaceAxis axis, int size) {
            const double tile = arguments.isAuto("tile") ? std::max(size / 8.0, smallestTile)
                                                         : arguments.length("tile", axis);
            return std::max(static_cast<int>(std::lround(size / tile)), 1);
        };
        cells_ = {cellsAlong(SpaceAxis::x, info().shape.width),
                  cellsAlong(SpaceAxis::y, info().shape.height)};
        if (arguments.isAuto("tile"))
            reportAutoValue("tile", static_cast<double>(info().shape.width) / cells_.x);
    }

    /// One picture may be larger than the device's memory. A stack's planes are counted only when asked for.
    void prepare(LazyInputs inputs) override {
        if (isStack()) return;
        forEachCurves(*inputs.front(), info().region().with(&Region::channels, info().dataChannels()),
                      [&](const Curves& curves) { prepared_.push_back(curves); });
    }

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return isStack() ? wholePlanes(output) : output;
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const auto use = [&](const Curves& curves) { apply(device, curves, inputs.front(), output); };
        if (isStack())
            forEachCurves(ResidentImage(device, inputs.front()), wholePlanes(output.region()), use);
        std::ranges::for_each(prepared_, use);
    }

private:
    bool isStack() const { return info().shape.slices > 1 || info().shape.frames > 1; }
    bool isNarrow() const { return bytesPerSample(info().type) <= 2; }
    bool binsAreValues() const { return isLocal_ ? info().type == SampleType::u8 : isNarrow(); }

    Region wholePlanes(const Region& region) const {
        return region.with(&Region::x, info().region().x).with(&Region::y, info().region().y);
    }

    void forEachCurves(const LazyImage& image, const Region& planes,
                       const std::function<void(const Curves&)>& visit) const {
        const SampleType type = info().type;
        const Range ofType{lowestSample(type), highestSample(type)};
        if (binsAreValues()) {
            // Unused values change nothing, so planes can share their bins and their launches.
            const Binning binning = Binning::forData(
                type, type == SampleType::u8 ? ofType : sampleRange(image, planes).value_or(ofType));
            forEachRunOfPlanes(planes, std::int64_t{binning.bins} * cells_.x * cells_.y,
                               [&](const Region& part) { visit(curvesOf(image, part, binning, ofType)); });
            return;
        }
        const std::vector<std::optional<Range>> ranges = sampleRanges({image, planes, true});
        for (int index = 0; index < std::ssize(ranges); ++index) {
            const Range data = ranges[index].value_or(Range{0, 1});
            Binning binning = isNarrow() ? Binning::forData(type, data) : Binning::over(data, 1 << 15);
            if (isLocal_) binning.bins = std::min(binning.bins, 256);
            visit(curvesOf(image, planes.with(planes.plane(index)), binning, isNarrow() ? ofType : data));
        }
    }

    Curves curvesOf(const LazyImage& image, const Region& planes, const Binning& binning,
                    Range output) const {
        Device& device = image.device();
        const Selection selection{.image = image, .region = planes, .perPlane = true, .cells = cells_};
        const int curves = selection.resultCount() * selection.cellCount();
        const std::size_t pointBytes = bytesPerSample(realTypeFor(device, info().type));
        const Buffer points = device.allocate(pointBytes * curves * (binning.bins + 1));

        // A flat plane stays as it is. A cell without data changes the contrast of its neighbours least.
        const bool dropsFirst = !isLocal_ && isNarrow();
        const double plainStep = dropsFirst ? 1 / (output.max - output.min) : 1.0 / binning.bins;
        const double plainStart = dropsFirst ? (binning.range.min - 1 - output.min) * plainStep : 0;

        const int group = !device.isGpuShaped() ? 1
                          : isLocal_            ? 64
                                                : roundDown(std::min(device.limits().maxGroupSize, 1024), 32);
        const Buffer counts = countOnDevice(selection, BinRule(device, info().type, binning));
        KernelArguments arguments;
        arguments.add(counts);
        arguments.add(binning.bins);
        addSample(arguments, widestType(device), isLocal_ ? clip_ : 2.0 * binning.bins);
        arguments.add(static_cast<int>(dropsFirst));
        addSample(arguments, widestType(device), plainStart);
        addSample(arguments, widestType(device), plainStep);
        arguments.add(points);
        device.launchWith(
            {"ops/histogram/curves.cl", "make_curves", {group}, realTypeFor(device, info().type)},
            {curves * group}, arguments);
        return {planes, binning, output, points};
    }

    void apply(Device& device, const Curves& curves, const DeviceImage& input,
               const DeviceImage& output) const {
        constexpr int rows = 8;
        const SampleType real = realTypeFor(device, info().type);
        const KernelSpec spec{
            .file = "ops/histogram/equalize.cl",
            .entry = "equalize",
            .group = stripGroup(device),
            .type = info().type,
            .lanes = lanesFor(device, bytesPerSample(real)),
            .defines = {{"ROWS", rows}, {"BINS_ARE_VALUES", binsAreValues()}, {"BLENDS_CELLS", isLocal_}}};
        const Binning& binning = curves.binning;
        forEachLaunch(device, curves.planes.within(output.region()), 60, [&](const Region& part) {
            KernelArguments arguments;
            arguments.add(input.view(part));
            arguments.add(output.view(part));
            arguments.add(curves.points);
            arguments.add(
                CurveLayout{std::int64_t{planeNumber(curves.planes, part.plane(0))} * cells_.x * cells_.y,
                            binning.bins, cells_.x, cells_.y, info().shape.width, info().shape.height});
            // A whole value stands at the end of its own stretch of the curve.
            addSample(arguments, widestType(device), binning.range.min - (isNarrow() ? 1 : 0));
            addSample(arguments, widestType(device), binning.bins / (binning.range.max - binning.range.min));
            addSample(arguments, real, curves.output.min);
            addSample(arguments, real, curves.output.max);
            device.launchWith(spec, stripItems(output.view(part), spec.lanes, rows), arguments);
        });
    }

    bool isLocal_;
    double clip_;
    Extent cells_;
    std::vector<Curves> prepared_;
};

}  // namespace

Operation equalizeOperation() {
    return {
        .name = "equalize",
        .title = "Equalize",
        .category = "Image",
        .help =
            "Spreads each plane's contrast by its cumulative histogram: 8- and 16-bit data over the whole "
            "type, and other data over its own range.",
        .keywords = {"clahe", "histogram equalization", "equalise", "enhance contrast", "local contrast",
                     "adaptive"},
        .parameters = {choiceParameter(
                           "method", {"global", "clahe"},
                           "One curve for the plane, or a blend of contrast-limited curves for its tiles."),
                       {.name = "tile",
                        .type = ParameterType::length,
                        .defaultValue = Auto{},
                        .help = "For clahe, about how wide a tile is. auto gives 8 by 8 tiles.",
                        .range = {.min = smallestTile},
                        .slider = {smallestTile, 512}},
                       {.name = "clip",
                        .defaultValue = 3.0,
                        .help = "For clahe, how many times the mean a bin may count for. More gives more "
                                "contrast and more noise.",
                        .range = {1, 256},
                        .slider = {1, 10}}},
        .bind = bindStage<Equalize>};
}

}  // namespace reticle
