#include <map>

#include "tests/reference/selected_samples.hpp"

namespace reticle::test {
namespace {

/// How many samples have each value, or lie around it.
using Counts = std::map<Exact, Exact>;

Counts countsOf(const HostImage& image, const Region& region) {
    Counts counts;
    const Range range = selectedRange(image, region);
    const bool isFloating = isFloat(image.info().type);
    if (range.min >= range.max) return counts;
    if (!isFloating && range.max - range.min < 65536) {
        for (int step = 0; step <= range.max - range.min; ++step) counts[range.min + step] = 0;
        forEachSelected(image, region, nullptr, [&](Exact sample) { ++counts[sample]; });
        return counts;
    }
    const std::vector<double> edges = equalEdges(range.min, range.max, isFloating ? 256 : 32768);
    const std::vector<std::int64_t> bins = countsBetween(image, region, edges, range.max);
    for (std::size_t bin = 0; bin < bins.size(); ++bin) counts[(edges[bin] + edges[bin + 1]) / 2] = bins[bin];
    return counts;
}

struct Class {
    Exact count = 0;
    Exact sum = 0;

    void add(Exact value, Exact times) {
        count += times;
        sum += times * value;
    }
    Exact mean() const { return sum / count; }
};

Exact otsu(const Counts& counts) {
    Class below;
    Class above;
    for (const auto& [value, count] : counts) above.add(value, count);
    std::pair<Exact, Exact> best{-1, 0};
    for (const auto& [value, count] : counts) {
        below.add(value, count);
        above.add(value, -count);
        const Exact spread = below.count * above.count * std::pow(below.mean() - above.mean(), 2);
        if (above.count > 0 && spread > best.first) best = {spread, value};
    }
    return best.second;
}

Exact li(const Counts& counts) {
    const Exact least = counts.begin()->first;
    const auto classes = [&](Exact level) {
        std::array<Class, 2> both;
        for (const auto& [value, count] : counts)
            both[value - least > level ? 1 : 0].add(value - least, count);
        return both;
    };
    Exact level = classes(-1)[1].mean();
    for (Exact previous = -1; std::abs(level - previous) > 0.5;) {
        const auto [below, above] = classes(level);
        if (below.sum == 0) break;
        previous =
            std::exchange(level, (above.mean() - below.mean()) / std::log(above.mean() / below.mean()));
    }
    return least + level;
}

Exact triangle(const Counts& counts) {
    std::vector<std::pair<Exact, Exact>> bins(counts.begin(), counts.end());
    auto peak = std::ranges::max_element(bins, {}, &std::pair<Exact, Exact>::second) - bins.begin();
    if (2 * peak < std::ssize(bins) - 1) {
        std::ranges::reverse(bins);
        peak = std::ssize(bins) - 1 - peak;
    }
    std::vector<Exact> depths(peak);
    for (int bin = 0; bin < peak; ++bin) depths[bin] = bins[peak].second * bin - bins[bin].second * peak;
    return bins[std::ranges::max_element(depths) - depths.begin()].first;
}

Exact sauvola(const HostImage& image, const Position& at, int radius, Exact k, Range range) {
    Class values;
    Class squares;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const Exact sample = borderedSample(image, at.x + dx, at.y + dy, at.plane, "mirror");
            if (std::isnan(sample)) continue;
            values.add(sample, 1);
            squares.add(sample * sample, 1);
        }
    }
    const Exact deviation = std::sqrt(std::max<Exact>(squares.mean() - values.mean() * values.mean(), 0));
    return values.mean() *
           (1 + k * (deviation / (range.max > range.min ? (range.max - range.min) / 2 : 0.5) - 1));
}

/// Colour is covered by tests/compute/test_sums.cpp.
Expectation threshold(const Arguments& arguments, const Inputs& inputs) {
    const ImagePtr& input = inputs.front();
    const ImageInfo info = input->info();
    const int channel = static_cast<int>(arguments.numberUnlessAuto("channel").value_or(1)) - 1;
    const Region stack = info.region().with(&Region::channels, Interval::at(channel));
    const std::string& method = arguments.text("method");
    const bool perPlane = arguments.text("per") == "plane";
    const Range range = bytesPerSample(info.type) <= 2
                            ? Range{lowestSample(info.type), highestSample(info.type)}
                            : selectedRange(*input, stack);
    std::vector<Exact> levels(perPlane ? stack.planeCount() : 1, NAN);
    for (int index = 0; index < std::ssize(levels); ++index) {
        const Counts counts = countsOf(*input, perPlane ? stack.with(stack.plane(index)) : stack);
        if (!counts.empty())
            levels[index] = method == "li"         ? li(counts)
                            : method == "triangle" ? triangle(counts)
                                                   : otsu(counts);
    }
    Shape shape = info.shape;
    shape.channels = 1;
    return {shape, SampleType::u8, Tolerance::exact, [=](int x, int y, PlaneIndex plane) -> Exact {
                plane.channel = channel;
                const Exact sample = sampleAt(*input, x, y, plane);
                const bool isInRange = sample >= arguments.numberUnlessAuto("min").value_or(-INFINITY) &&
                                       sample <= arguments.numberUnlessAuto("max").value_or(INFINITY);
                if (!isInRange || !isValidAt(*input, x, y)) return 0;
                if (method == "manual") return 255;
                const Exact level = method == "sauvola"
                                        ? sauvola(*input, {x, y, plane}, arguments.integer("radius"),
                                                  arguments.number("k"), range)
                                        : levels[perPlane ? plane.frame * shape.slices + plane.slice : 0];
                return (arguments.flag("dark") ? sample <= level : sample > level) ? 255 : 0;
            }};
}

Cases thresholdCases() {
    using enum SampleType;
    return joined(
        {casesFor({"threshold channel=1", "threshold channel=1 method=manual min=50.5 max=120"}, everyType,
                  Content::scene),
         casesFor({"threshold channel=1 method=triangle dark=true per=plane",
                   "threshold channel=1 method=sauvola radius=3"},
                  fastTypes, Content::scene),
         casesFor({"threshold channel=1 method=li max=200"}, {u8, u16}, Content::scene),
         {{"threshold", {{203, 75}, u16}},
          {"threshold", {{203, 75}, i32}},
          {"threshold per=plane", {{20, 10, 1, 70}, u16}},
          {"threshold method=manual min=0", {{203, 75}, i64}, Content::extremes},
          {"threshold channel=2", {{90, 40, 3, 2}, u8}, Content::scene},
          {"threshold channel=2 method=sauvola radius=40 k=0.1 dark=true", {{90, 40, 3}, u8}, Content::scene},
          {"threshold dark=true", {{20, 10}, u8}, Content::constant},
          {"threshold dark=true", turnedImage({203, 75}, u8), Content::scene}}});
}

Table summaryOf(std::vector<Exact> samples, bool hasObjects) {
    const auto count = std::ssize(samples);
    if (samples.empty()) samples = {NAN};
    std::ranges::sort(samples);
    Class values;
    Class squares;
    Class covered;
    for (const Exact sample : samples) values.add(sample, 1);
    for (const Exact sample : samples) {
        squares.add((sample - values.mean()) * (sample - values.mean()), 1);
        covered.add(sample != 0 ? 1 : 0, count > 0 ? 1 : 0);
    }
    Table table{{{"count", std::vector<std::int64_t>{count}}}};
    const auto add = [&](const char* name, Exact value) {
        table.columns.push_back({name, std::vector{static_cast<double>(value)}});
    };
    add("mean", values.mean());
    add("std", std::sqrt(squares.mean()));
    add("min", samples.front());
    add("max", samples.back());
    add("median", (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2);
    if (hasObjects) add("fraction", covered.mean());
    return table;
}

Expectation statistics(const Arguments& arguments, const Inputs& inputs) {
    Expectation expected = expectEqualTo(inputs.front());
    expected.table = [inputs, perPlane = arguments.text("per") == "plane"] {
        const ImageInfo& info = inputs.front()->info();
        return tableOfParts(info, perPlane, [&](const Region& part) {
            std::vector<Exact> samples;
            forEachSelected(*inputs.front(), part, inputs.size() > 1 ? inputs.back().get() : nullptr,
                            [&](Exact sample) { samples.push_back(sample); });
            return summaryOf(std::move(samples), info.kind != ImageKind::intensity);
        });
    };
    return expected;
}

Cases statisticsCases() {
    using enum SampleType;
    const std::vector<std::string> bright{"threshold channel=1 id=bright"};
    return joined({casesFor({"statistics"}, {u8, i16, u32, i64, f32, f64}),
                   casesFor({"statistics per=plane"}, {u16, f32}, Content::scene),
                   {{"statistics", {{1100, 260}, f32}, Content::sparse},
                    {"statistics", {{203, 75}, i32}, Content::extremes},
                    {"statistics per=plane", {{90, 40, 1, 3}, u8}, Content::scene, bright},
                    {"statistics", turnedImage({203, 75}, f32)},
                    {"statistics", {{203, 75}, u8}, Content::scene, bright},
                    {"statistics input=source within=bright", {{203, 75, 2, 3}, u16}, Content::scene, bright},
                    {"statistics input=source within=bright per=plane",
                     {{90, 40, 1, 3}, f32},
                     Content::missing,
                     bright},
                    {"statistics input=source within=bright", {{90, 40}, u16}, Content::constant, bright},
                    {"statistics within=source", {{203, 75}, u16}, Content::sparse, bright}}});
}

Expectation math(const Arguments& arguments, const Inputs& inputs) {
    const std::string& operation = arguments.text("operation");
    const auto isMask = [](const ImagePtr& image) { return image->info().kind == ImageKind::mask; };
    const auto at = [=](int x, int y, PlaneIndex plane) -> Exact {
        const Exact a = sampleAt(*inputs.front(), x, y, plane);
        const Exact b =
            inputs.size() > 1 ? broadcastSample(*inputs.back(), x, y, plane) : arguments.number("with");
        if (operation == "add") return a + b;
        if (operation == "subtract") return a - b;
        if (operation == "multiply") return a * b;
        if (operation == "divide") return a / b;
        if (operation == "and" && std::ranges::any_of(inputs, isMask)) return b != 0 ? a : 0;
        if (operation == "or" && isMask(inputs.front())) return a != 0 || b != 0 ? 255 : 0;
        if (operation == "and") return static_cast<std::int64_t>(a) & static_cast<std::int64_t>(b);
        if (operation == "or") return static_cast<std::int64_t>(a) | static_cast<std::int64_t>(b);
        if (std::isnan(a + b)) return NAN;
        return operation == "min" ? std::min(a, b) : std::max(a, b);
    };
    const bool keepsType =
        operation == "min" || operation == "max" || operation == "and" || operation == "or";
    return keepsType ? expectFiltered(inputs.front(), inputs.front()->info().type, Tolerance::exact, at)
                     : expectFiltered(inputs.front(), SampleType::f32, Tolerance::rounding, at);
}

Cases mathCases() {
    using enum SampleType;
    const std::vector<std::string> bright{"threshold channel=1 id=bright"};
    const std::vector<std::string> mirrored{"math operation=multiply with=-1.5 id=mirrored"};
    const Shape stack{90, 20, 2, 3, 2};
    return joined({casesFor({"math with=2.5", "math operation=min with=100"}, {u8, f32}),
                   casesFor({"math operation=multiply with=source"}, {i32}),
                   {{"math operation=subtract with=77.001", {stack, u16}, Content::constant},
                    {"math operation=divide with=source", {stack, u16}, Content::sparse},
                    {"math operation=divide with=0.3", {stack, f64}},
                    {"math operation=and with=4080", {stack, u16}},
                    {"math operation=or with=-256", {stack, i64}},
                    {"math operation=max input=source with=mirrored", {stack, i16}, Content::noise, mirrored},
                    {"math operation=and input=source with=bright", {stack, f32}, Content::noise, bright},
                    {"math operation=or with=source", {{90, 20}, u16}, Content::sparse, bright},
                    {"math operation=subtract input=source with=first",
                     {stack, u8},
                     Content::noise,
                     {"project id=first"}}}});
}

const Registration registration{{"threshold", threshold, thresholdCases},
                                {"statistics", statistics, statisticsCases},
                                {"math", math, mathCases}};

}  // namespace
}  // namespace reticle::test
