#include "compute/view/screen.hpp"

#include <bit>

#include "compute/device/transfer.hpp"
#include "compute/image/tiling.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"

namespace reticle {
namespace {

Interval coveredBy(const ScreenAxis& axis, int size, int multiple) {
    const int first = static_cast<int>(std::clamp(std::floor(axis.start), 0.0, size - 1.0));
    const int end = static_cast<int>(std::clamp<double>(std::ceil(axis.end()), first + 1, size));
    return {roundDown(first, multiple), std::min(roundUp(end, multiple), size)};
}

/// The part of the image that each screen pixel shows, counted from `origin`. Worked out here in doubles,
/// so that the picture agrees with the pointer far into a large image.
struct Footprints {
    Footprints(const ScreenAxis& axis, int size, int origin, Sampling sampling) {
        const bool isAveraged = sampling == Sampling::area && axis.step > 1;
        for (int i = 0; i < roundUp(axis.pixels, DeviceImage::columnAlignment); ++i) {
            const double from = axis.start + std::min(i, axis.pixels - 1) * axis.step;
            const double begin =
                std::clamp(isAveraged ? from : std::floor(from + axis.step / 2), 0.0, size - 1.0);
            const double end = isAveraged ? std::clamp<double>(from + axis.step, begin + 1, size) : begin + 1;
            begins.push_back(static_cast<float>(begin - origin));
            ends.push_back(static_cast<float>(end - origin));
            taps = std::max(taps, static_cast<int>(std::ceil(ends.back()) - std::floor(begins.back())));
        }
    }

    Interval pixelsUnder(Interval screenPixels) const {
        return {static_cast<int>(begins[screenPixels.begin]),
                static_cast<int>(std::ceil(ends[screenPixels.end - 1]))};
    }

    std::vector<float> begins, ends;
    /// The most image pixels that one screen pixel touches.
    int taps = 1;
};

/// It takes one of only a few sizes of memory, so that zooming finds it in the pool.
DeviceImage workingImage(Device& device, SampleType type, const Region& region) {
    const auto roomy = [](Interval side) {
        return Interval{0, roundUp(side.end, std::max<int>(std::bit_floor<unsigned>(side.end) / 2, 256))};
    };
    return DeviceImage(device, {.type = type}, {roomy(region.x), roomy(region.y)}).view(region);
}

KernelSpec screenKernel(const Device& device, std::string entry, SampleType type = SampleType::f32) {
    return {.file = "view/screen.cl",
            .entry = std::move(entry),
            .group = stripGroup(device),
            .type = type,
            .lanes = lanesFor(device, sizeof(float))};
}

/// An image's visible columns at the screen's rows, for several channels.
struct AveragedRows {
    /// `origins` holds what to subtract from each of `channels`.
    AveragedRows(const LazyImage& image, const ScreenGrid& grid, const std::vector<int>& channels,
                 const std::vector<double>& origins, Sampling sampling)
        : visible(coveredBy(grid.x, image.info().shape.width, DeviceImage::columnAlignment)),
          columns(grid.x, image.info().shape.width, visible.begin, sampling) {
        Device& device = image.device();
        const ImageInfo& info = image.info();
        const auto [first, last] = std::ranges::minmax(channels);
        const Region wanted = grid.regionOf(info.shape).with(&Region::channels, {first, last + 1});
        const Footprints rows(grid.y, info.shape.height, 0, sampling);
        const Buffer begins = device.upload(rows.begins);
        const Buffer ends = device.upload(rows.ends);

        // The last screen pixel's taps may run past the visible columns, with no weight.
        const Region stored{{0, visible.size() + columns.taps}, {0, grid.y.pixels}};
        for (std::size_t i = 0; i < channels.size(); ++i) {
            planes.push_back(workingImage(device, SampleType::f32, stored));
        }

        // An image that is too large to hold is drawn in bands.
        const std::size_t maxBytes =
            std::min(device.limits().memoryBytes / 8, device.limits().maxAllocationBytes / 2);
        const auto regionUnder = [&](const Region& band) {
            return band.y == stored.y ? wanted : wanted.with(&Region::y, rows.pixelsUnder(band.y));
        };
        const auto fits = [&](const Region& band) {
            return band.y.size() == 1 ||
                   DeviceImage::bytesFor(SampleType::f32, regionUnder(band)) <= maxBytes;
        };
        const KernelSpec spec = screenKernel(device, "average_rows", info.type);
        forEachPiece(stored.with(&Region::x, {0, visible.size()}), {}, fits, [&](const Region& band) {
            const DeviceImage input = image.read(regionUnder(band));
            for (std::size_t i = 0; i < channels.size(); ++i) {
                KernelArguments arguments;
                arguments.add(input.view(input.region().with(&Region::x, visible)).channel(channels[i]));
                arguments.add(planes[i].view(band));
                arguments.add(begins);
                arguments.add(ends);
                addSample(arguments, info.type, origins[i]);
                device.launchWith(spec, stripItems(planes[i].view(band), spec.lanes, 1), arguments);
            }
        });
    }

    Interval visible;
    Footprints columns;
    std::vector<DeviceImage> planes;
};

}  // namespace

Region ScreenGrid::regionOf(const Shape& shape) const {
    constexpr int multiple = 4 * DeviceImage::columnAlignment;
    return {coveredBy(x, shape.width, multiple),
            coveredBy(y, shape.height, multiple),
            {0, shape.channels},
            Interval::at(slice),
            Interval::at(frame)};
}

Screen::Screen(Device& device, const ScreenGrid& grid)
    : device_(device),
      grid_(grid),
      pixels_(workingImage(device, SampleType::u32, {{0, grid.x.pixels}, {0, grid.y.pixels}})) {
    device.layer().zero(pixels_.buffer().memory(), pixels_.buffer().bytes());
}

void Screen::paint(const LazyImage& image, const std::vector<ChannelPaint>& channels, Sampling sampling) {
    if (channels.empty()) return;
    std::vector<int> indices;
    std::vector<double> origins;
    for (const ChannelPaint& channel : channels) {
        indices.push_back(channel.channel);
        origins.push_back(visitSampleType(image.info().type, [&]<class T>(T) {
            return static_cast<double>(toSample<T>(channel.limits.min));
        }));
    }
    const AveragedRows rows(image, grid_, indices, origins, sampling);
    const Buffer begins = device_.upload(rows.columns.begins);
    const Buffer ends = device_.upload(rows.columns.ends);
    const KernelSpec spec = screenKernel(device_, "paint_levels");
    for (std::size_t i = 0; i < channels.size(); ++i) {
        const auto& [channel, limits, lut] = channels[i];
        std::vector<Color> colors(lut.begin(), lut.end());
        colors.push_back(0);
        const double scale = std::min(255 / (limits.max - limits.min), highestSample(SampleType::f32));
        device_.launch(spec, stripItems(pixels_, spec.lanes, 1), rows.planes[i], pixels_, begins, ends,
                       device_.upload(colors), rows.columns.taps, static_cast<float>(limits.min - origins[i]),
                       static_cast<float>(scale));
    }
}

void Screen::paintObjects(const LazyImage& image, int channel, const ObjectPaint& paint) {
    constexpr Color highlight = 0xffffff;
    std::vector<Color> colors;
    for (const double opacity : {paint.fillOpacity, 1.0}) {
        for (const Color color : paint.colors) colors.push_back(withOpacity(color, opacity));
    }
    colors.insert(colors.end(), {withOpacity(highlight, 0.5), withOpacity(highlight, 1)});

    const AveragedRows rows(image, grid_, {channel}, {0}, Sampling::nearest);
    const KernelSpec spec = screenKernel(device_, "paint_objects");
    device_.launch(spec, stripItems(pixels_, spec.lanes, 1), rows.planes.front(), pixels_,
                   device_.upload(rows.columns.begins), device_.upload(colors),
                   paint.shades.empty() ? Buffer() : device_.upload(paint.shades),
                   static_cast<int>(paint.shades.size()), paint.outlineWidth, paint.selected);
}

void Screen::read(Color* pixels) const {
    download(device_, pixels_,
             HostView::compact(reinterpret_cast<std::byte*>(pixels), SampleType::u32, pixels_.region()));
}

}  // namespace reticle
