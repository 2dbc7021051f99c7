#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/smoothing/common.hpp"

namespace reticle {
namespace {

/// The twin of Search in meanshift.cl.
struct Search {
    std::int32_t radiusX, radiusY, iterations;
    /// The rectangle of points that exist, counted from the output's first pixel.
    Interval x, y;
};

/// The part of the points that a GPU's work-group keeps in local memory; none where it would be too small.
struct Tile {
    int columns = 0;
    int rows = 0;
};

constexpr Extent gpuGroup{32, 8};
constexpr int rowsPerItem = 4;

class MeanShift final : public EdgePreservingFilter {
public:
    MeanShift(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : EdgePreservingFilter(arguments, inputs.front(), "range"),
          radius_{static_cast<int>(arguments.length("radius")),
                  static_cast<int>(arguments.length("radius", SpaceAxis::y))},
          iterations_(arguments.integer("iterations")) {}

    /// Each move is at most a radius long.
    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return output.grown({radius_.x * iterations_, radius_.y * iterations_});
    }

    double scratchBytesPerSample() const override { return sizeof(double); }

private:
    /// How far a similar colour can be, also when the range exceeds the type's.
    double reachableRange(int colours) const {
        return std::min(range(), (highestSample(info().type) - lowestSample(info().type)) * colours);
    }

    /// The narrowest form in which distances and sums are exact. u32 is a packed colour.
    SampleType pointType(const Device& device, int colours) const {
        const double reach = reachableRange(colours);
        const double side = 2 * std::max(radius_.x, radius_.y) + 1;
        if (device.isGpuShaped() && colours == 3 && info().type == SampleType::u8 && reach < 255 &&
            side <= 257)
            return SampleType::u32;
        const bool fitsFloats = bytesPerSample(info().type) <= 2 && reach * side < 0x1p24 &&
                                reach * side * side < 0x1p29 && (colours == 1 || reach * reach < 0x1p24);
        return fitsFloats || !device.limits().hasDoubles ? SampleType::f32 : SampleType::f64;
    }

    Tile tileFor(const Device& device, int pointBytes) const {
        if (!device.isGpuShaped()) return {};
        const int capacity = std::min(device.limits().localMemoryBytes, 48 << 10) / pointBytes;
        const int columns = capacity >= 96 * 80 ? 96 : 64;
        const Tile tile{columns, std::min(columns, capacity / columns)};
        const int margin = (tile.rows - gpuGroup.y * rowsPerItem) / 2;
        return margin >= std::max({2 * radius_.x, 2 * radius_.y, 1}) ? tile : Tile{};
    }

    KernelSpec kernel(const std::string& file, std::string entry, SampleType points, int colours,
                      int rows) const {
        return {.file = "ops/smoothing/" + file,
                .entry = std::move(entry),
                .type = info().type,
                .defines = {{"COLOURS", colours},
                            {"POINT_TYPE", nameOf(points)},
                            {"POINT_BYTES", bytesPerSample(points)},
                            {"IS_PACKED", points == SampleType::u32},
                            {"ROWS", rows}}};
    }

    /// All the points that the windows of `output` can reach.
    DeviceImage pointsFor(Device& device, const DeviceImage& input, const Region& output, int colours) const {
        const SampleType type = pointType(device, colours);
        KernelSpec spec = kernel("meanshift_pack.cl", "pack_points", type, colours, rowsPerItem);
        spec.group = stripGroup(device);
        spec.lanes = lanesFor(device, bytesPerSample(type));

        Region region = inputRegion(0, output).within(info().region().grown(radius_));
        region.x.begin = roundDown(region.x.begin, DeviceImage::columnAlignment);
        DeviceImage points(device, info().asIntensity(type),
                           type == SampleType::u32 ? firstColour(region, colours) : region);
        const Buffer spans = validSpans(device, info());
        forEachLaunch(device, firstColour(region, colours), 10, [&](const Region& part) {
            const Region held{input.region().x, input.region().y, part.channels, part.slices, part.frames};
            device.launch(spec, stripItems(points.view(part), spec.lanes, rowsPerItem), input.view(held),
                          points.view(part), spans);
        });
        return points;
    }

    void filter(Device& device, const DeviceImage& input, const DeviceImage& output,
                int colours) const override {
        const DeviceImage points = pointsFor(device, input, output.region(), colours);
        const SampleType type = points.type();
        const int planes = type == SampleType::u32 ? 1 : colours;
        const Tile tile = tileFor(device, planes * bytesPerSample(type));
        // Several rows are there to share a tile. Without one they would only make a launch longer.
        const int rows = tile.rows > 0 ? rowsPerItem : 1;
        KernelSpec spec = kernel("meanshift.cl", "mean_shift", type, colours, rows);
        spec.group = device.isGpuShaped() ? gpuGroup : Extent{64, 1};
        spec.lanes = device.isGpuShaped() ? 1 : lanesFor(device, bytesPerSample(type));
        spec.defines.insert(spec.defines.end(), {{"TILE_COLUMNS", tile.columns}, {"TILE_ROWS", tile.rows}});

        const double reach = reachableRange(colours);
        const double limit = colours == 1 ? reach : reach * reach;
        const double cost = (2.0 * radius_.x + 16) * (2 * radius_.y + 1) * iterations_ * planes *
                            (type == SampleType::f64 ? 50 : 10);
        const auto launch = [&](const Region& part) {
            KernelArguments arguments;
            arguments.add(input.view(part));
            arguments.add(points.view(part));
            arguments.add(output.view(part));
            arguments.add(Search{radius_.x, radius_.y, iterations_, points.region().x.shifted(-part.x.begin),
                                 points.region().y.shifted(-part.y.begin)});
            addSample(arguments, type, isFloat(info().type) ? limit : std::floor(limit));
            device.launchWith(spec, stripItems(output.view(part), 1, rows), arguments);
        };
        forEachLaunch(device, firstColour(output.region(), colours), cost, launch, spec.group.y * rows);
    }

    Halo radius_;
    int iterations_;
};

}  // namespace

Operation meanShiftOperation() {
    return {
        .name = "meanshift",
        .title = "Mean shift",
        .category = "Smooth",
        .help =
            "Flattens regions and keeps their edges: each pixel moves, again and again, to the mean "
            "position and colour of the similar pixels around it.",
        .keywords = {"mean shift", "smooth", "denoise", "edge preserving", "flatten", "posterize", "segment"},
        .parameters = {{.name = "radius",
                        .type = ParameterType::length,
                        .defaultValue = 5.0,
                        .help = "How far the square window reaches.",
                        .range = {0, 255},
                        .slider = {1, 20}},
                       similarityParameter("range", "How far a similar pixel's value or colour may differ."),
                       {.name = "iterations",
                        .type = ParameterType::integer,
                        .defaultValue = 5.0,
                        .help = "The most moves that a pixel makes.",
                        .range = {1, 100},
                        .slider = {1, 20}}},
        .bind = bindStage<MeanShift>};
}

}  // namespace reticle
