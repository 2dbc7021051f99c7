#include <numeric>

#include "tests/reference/selected_samples.hpp"

namespace reticle::test {
namespace {

Table tableOf(const std::vector<double>& edges, const std::vector<std::int64_t>& counts) {
    std::vector<std::int64_t> cumulative(counts.size());
    std::partial_sum(counts.begin(), counts.end(), cumulative.begin());
    return {{{"bin_start", std::vector(edges.begin(), edges.end() - 1)},
             {"bin_end", std::vector(edges.begin() + 1, edges.end())},
             {"count", counts},
             {"cumulative", cumulative}}};
}

Expectation histogram(const Arguments& arguments, const Inputs& inputs) {
    Expectation expected = expectEqualTo(inputs.front());
    expected.table = [arguments, input = inputs.front()] {
        const ImageInfo& info = input->info();
        Range data{0, 1};
        if (arguments.isAuto("min") || arguments.isAuto("max"))
            data = selectedRange(*input, info.region().with(&Region::channels, info.dataChannels()));
        double low = arguments.numberUnlessAuto("min").value_or(data.min);
        double high = arguments.numberUnlessAuto("max").value_or(data.max);

        std::vector<double> edges;
        if (arguments.isAuto("bins") && bytesPerSample(info.type) <= 2) {
            edges = equalEdges(low, high + 1, static_cast<int>(high - low) + 1);
        } else {
            const double widening = low == high ? 0.5 : 0;
            low -= widening;
            high += widening;
            edges = equalEdges(low, high, static_cast<int>(arguments.numberUnlessAuto("bins").value_or(256)));
        }
        return tableOfParts(info, arguments.text("per") == "plane", [&](const Region& part) {
            return tableOf(edges, countsBetween(*input, part, edges, high));
        });
    };
    return expected;
}

Cases histogramCases() {
    using enum SampleType;
    const Shape large{1100, 260};
    return joined({casesFor({"histogram"}, everyType),
                   casesFor({"histogram bins=37 min=10.5 max=200 per=plane", "histogram min=20 max=90",
                             "histogram bins=50 min=0 max=200", "histogram bins=700 min=-300 max=400"},
                            fastTypes, Content::scene),
                   {{"histogram bins=256 min=0 max=255", {large, u8}},
                    {"histogram bins=65536 min=0 max=65535", {large, u16}, Content::sparse},
                    {"histogram bins=1000 min=-40000 max=40000", {large, i16}, Content::extremes},
                    {"histogram bins=1024", {large, f32}},
                    {"histogram bins=1048576", {{203, 75}, f32}},
                    {"histogram bins=4000 min=77 max=77.01", {{203, 75}, f32}, Content::scene},
                    {"histogram bins=4096 min=0 max=4096", {large, u16}},
                    {"histogram bins=1000 min=0 max=250", {{203, 75}, u16}, Content::scene},
                    {"histogram bins=100 min=0 max=10", {{203, 75}, u8}},
                    {"histogram bins=100000 min=77 max=77.01", {{203, 75}, f32}, Content::scene},
                    {"histogram bins=9 min=300 max=400", {{203, 75}, u8}},
                    {"histogram bins=100", {{203, 75}, i64}, Content::extremes},
                    {"histogram", {{203, 75}, f32}, Content::constant},
                    {"histogram", turnedImage({203, 75}, u8)},
                    {"histogram per=plane", turnedImage({90, 70, 1, 3}, f32)}}});
}

/// A cell's share of samples before each edge.
std::vector<Exact> curveOf(const std::vector<std::int64_t>& counts, Exact clip, bool dropsFirst) {
    const Exact all = std::reduce(counts.begin(), counts.end());
    const Exact bins = counts.size();
    Exact excess = 0;
    for (const std::int64_t count : counts) excess += std::max<Exact>(count - clip * all / bins, 0);

    const Exact dropped = dropsFirst ? counts.front() : 0;
    std::vector<Exact> curve{0};
    Exact before = 0;
    for (const std::int64_t count : counts) {
        before += std::min<Exact>(count, clip * all / bins) + excess / bins;
        curve.push_back(all > 0 ? (before - dropped) / (all - dropped) : curve.size() / bins);
    }
    return curve;
}

std::function<Exact(int, int)> equalizedPlane(const Arguments& arguments, const ImagePtr& input,
                                              PlaneIndex plane) {
    const ImageInfo& info = input->info();
    const bool isLocal = arguments.text("method") == "clahe";
    const bool isNarrow = bytesPerSample(info.type) <= 2;
    const Range ofType{lowestSample(info.type), highestSample(info.type)};
    const Range data =
        isLocal && info.type == SampleType::u8 ? ofType : selectedRange(*input, info.region().with(plane));
    if (data.min >= data.max && !(isLocal && isNarrow))
        return [=](int x, int y) { return sampleAt(*input, x, y, plane); };

    const double whole = isNarrow ? 1 : 0;
    const int bins =
        static_cast<int>(std::min(isNarrow ? data.max - data.min + 1 : 32768, isLocal ? 256 : 65536.0));
    const std::vector<double> edges = equalEdges(data.min, data.max + whole, bins);
    const auto cellsAlong = [&](int size) {
        const double tile = arguments.numberUnlessAuto("tile").value_or(std::max(size / 8.0, 16.0));
        return isLocal ? std::max(static_cast<int>(std::round(size / tile)), 1) : 1;
    };
    const int width = info.shape.width;
    const int height = info.shape.height;
    const int across = cellsAlong(width);
    const int down = cellsAlong(height);
    std::vector<std::vector<Exact>> curves;
    for (int cell = 0; cell < across * down; ++cell) {
        const Region region{{cell % across * width / across, (cell % across + 1) * width / across},
                            {cell / across * height / down, (cell / across + 1) * height / down}};
        curves.push_back(curveOf(countsBetween(*input, region.with(plane), edges, data.max),
                                 isLocal ? arguments.number("clip") : bins, isNarrow && !isLocal));
    }
    const Range output = isNarrow ? ofType : data;
    return [=](int x, int y) -> Exact {
        const Exact sample = sampleAt(*input, x, y, plane);
        if (std::isnan(sample)) return sample;
        const Exact position = (sample + whole - data.min) * bins / (data.max + whole - data.min);
        const int bin = std::min(static_cast<int>(position), bins - 1);
        const auto weight = [](int pixel, int size, int cells, int cell) {
            return std::max<Exact>(
                1 - std::abs(std::clamp<Exact>((pixel + 0.5L) * cells / size - 0.5, 0, cells - 1) - cell), 0);
        };
        Exact share = 0;
        for (int cell = 0; cell < across * down; ++cell) {
            share += weight(x, width, across, cell % across) * weight(y, height, down, cell / across) *
                     std::lerp(curves[cell][bin], curves[cell][bin + 1], position - bin);
        }
        return output.min + share * (static_cast<Exact>(output.max) - output.min);
    };
}

Expectation equalize(const Arguments& arguments, const Inputs& inputs) {
    const ImageInfo info = inputs.front()->info();
    std::vector<std::function<Exact(int, int)>> planes;
    planes.reserve(info.region().planeCount());
    for (int index = 0; index < info.region().planeCount(); ++index)
        planes.push_back(equalizedPlane(arguments, inputs.front(), info.region().plane(index)));
    return expectFiltered(
        inputs.front(), info.type, Tolerance::rounding, [=](int x, int y, PlaneIndex plane) -> Exact {
            if (!info.validArea.span(y, info.shape.width).contains(x)) return info.validArea.fill();
            return planes[(plane.frame * info.shape.slices + plane.slice) * info.shape.channels +
                          plane.channel](x, y);
        });
}

Cases equalizeCases() {
    using enum SampleType;
    return joined({casesFor({"equalize", "equalize method=clahe"}, {u8, u16, i32, f32}, Content::scene),
                   casesFor({"equalize"}, {i16}),
                   {{"equalize method=clahe tile=40 clip=1.5", {{203, 75}, u16}},
                    {"equalize", {{40, 30, 1, 70}, u16}},
                    {"equalize", {{203, 75}, u8}, Content::constant},
                    {"equalize", turnedImage({203, 75}, u8), Content::scene},
                    {"equalize method=clahe tile=16", turnedImage({300, 260}, u8), Content::scene}}});
}

const Registration registration{{"histogram", histogram, histogramCases},
                                {"equalize", equalize, equalizeCases}};

}  // namespace
}  // namespace reticle::test
