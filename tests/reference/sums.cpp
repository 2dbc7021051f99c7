#include "tests/reference/selected_samples.hpp"

namespace reticle::test {
namespace {

/// Replaces samples in storage order by their running sums along one axis.
void accumulate(std::vector<Exact>& samples, std::size_t step, std::size_t length, bool exclusive) {
    for (std::size_t start = 0; start < samples.size(); ++start) {
        if (start / step % length != 0) continue;
        Exact sum = 0;
        for (std::size_t index = start; index < start + step * length; index += step) {
            const Exact before = sum;
            sum += samples[index];
            samples[index] = exclusive ? before : sum;
        }
    }
}

Expectation cumsum(const Arguments& arguments, const Inputs& inputs) {
    const ImagePtr& input = inputs.front();
    const ImageInfo& info = input->info();
    const Shape shape = info.shape;
    auto sums = std::make_shared<std::vector<Exact>>();
    sums->reserve(info.region().sampleCount());
    for (std::int64_t plane = 0; plane < info.region().planeCount(); ++plane) {
        for (int y = 0; y < shape.height; ++y) {
            const Interval valid = info.validArea.span(y, shape.width);
            for (int x = 0; x < shape.width; ++x)
                sums->push_back(valid.contains(x) ? sampleAt(*input, x, y, info.region().plane(plane)) : 0);
        }
    }
    const std::string& axis = arguments.text("axis");
    const bool exclusive = arguments.flag("exclusive");
    const std::size_t area = std::size_t{1} * shape.width * shape.height;
    if (axis == "x" || axis == "xy") accumulate(*sums, 1, shape.width, exclusive);
    if (axis == "y" || axis == "xy") accumulate(*sums, shape.width, shape.height, exclusive);
    if (axis == "z") accumulate(*sums, area * shape.channels, shape.slices, exclusive);
    if (axis == "t") accumulate(*sums, area * shape.channels * shape.slices, shape.frames, exclusive);

    const auto at = [sums, shape, area](int x, int y, PlaneIndex plane) {
        const std::size_t planes =
            (plane.frame * shape.slices + plane.slice) * shape.channels + plane.channel;
        return (*sums)[planes * area + std::size_t{1} * y * shape.width + x];
    };
    return isFloat(info.type) ? expectFiltered(input, info.type, Tolerance::rounding, at)
                              : expectFiltered(input, SampleType::i64, Tolerance::exact, at);
}

Cases cumsumCases() {
    using enum SampleType;
    return joined({casesFor({"cumsum", "cumsum axis=y exclusive=true", "cumsum axis=xy"}, {u8, f32}),
                   casesFor({"cumsum exclusive=true", "cumsum axis=xy exclusive=true"}, {u8}),
                   casesFor({"cumsum axis=z", "cumsum axis=t exclusive=true"}, {u16, i32, f32}),
                   {{"cumsum", {{2500, 9}, f32}},
                    {"cumsum", {{100, 9}, u32}},
                    {"cumsum axis=xy", {{1300, 600}, i16}, Content::extremes},
                    {"cumsum axis=xy", {{100, 70}, i64}},
                    {"cumsum axis=xy exclusive=true", {{100, 70}, f64}},
                    {"cumsum axis=y", {{70, 2100}, u8}},
                    {"cumsum axis=z", {{9, 1, 1, 300}, u8}},
                    {"cumsum axis=xy", turnedImage({203, 75}, u8)}}});
}

Expectation mean(const Arguments& arguments, const Inputs& inputs) {
    const auto at = [input = inputs.front(), radius = static_cast<int>(arguments.length("radius")),
                     border = arguments.text("border")](int x, int y, PlaneIndex plane) -> Exact {
        if (std::isnan(sampleAt(*input, x, y, plane))) return NAN;
        Exact sum = 0;
        int count = 0;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                const Exact sample = borderedSample(*input, x + dx, y + dy, plane, border);
                if (std::isnan(sample)) continue;
                sum += sample;
                ++count;
            }
        }
        return sum / count;
    };
    return expectFiltered(inputs.front(), inputs.front()->info().type, Tolerance::rounding, at);
}

Cases meanCases() {
    using enum SampleType;
    return joined({casesFor({"mean radius=1", "mean radius=4 border=mirror"}, everyType),
                   casesFor({"mean radius=0", "mean radius=7 border=zero"}, fastTypes),
                   {{"mean radius=2", {{2700, 20}, u8}},
                    {"mean radius=2", {{203, 75}, f32}, Content::extremes},
                    {"mean radius=40", {{1100, 3}, f32}, Content::missing},
                    {"mean radius=30 border=mirror", {{300, 20}, u16}},
                    {"mean radius=127", {{9, 5}, i16}, Content::extremes},
                    {"mean radius=255", {{9, 5}, u16}, Content::extremes},
                    {"mean radius=255", {{9, 5}, f32}, Content::missing}}});
}

const Registration registration{{"cumsum", cumsum, cumsumCases}, {"mean", mean, meanCases}};

}  // namespace
}  // namespace reticle::test
