#include "tests/support/reference.hpp"

namespace reticle::test {
namespace {

using Sample = std::optional<Exact>;

struct Extremes {
    Exact least = INFINITY;
    Exact greatest = -INFINITY;
};

Extremes extremesOf(const HostImage& image, Interval channels) {
    Extremes found;
    for (const auto& [x, y, plane] : positionsIn(image.info().region().with(&Region::channels, channels))) {
        const Exact sample = sampleAt(image, x, y, plane);
        if (std::isfinite(sample)) found = {std::min(found.least, sample), std::max(found.greatest, sample)};
    }
    return found;
}

Expectation convert(const Arguments& arguments, const Inputs& inputs) {
    const ImagePtr& input = inputs.front();
    const ImageInfo& info = input->info();
    const SampleType type = *sampleTypeNamed(arguments.text("type"));
    const auto held = [type](Exact value) { return std::isnan(value) && !isFloat(type) ? 0 : value; };
    if (arguments.text("scale") == "none") {
        return {info.shape, type, isFloat(type) ? Tolerance::rounding : Tolerance::exact,
                [=](int x, int y, PlaneIndex plane) { return held(sampleAt(*input, x, y, plane)); }};
    }
    Extremes from = extremesOf(*input, info.dataChannels());
    if (!arguments.isAuto("min")) from.least = arguments.number("min");
    if (!arguments.isAuto("max")) from.greatest = arguments.number("max");
    const Extremes to = isFloat(type) ? Extremes{0, 1} : Extremes{lowestSample(type), highestSample(type)};
    const Exact opaque = bytesPerSample(info.type) <= 2
                             ? highestSample(info.type)
                             : extremesOf(*input, Interval::at(info.shape.channels - 1)).greatest;
    return {info.shape, type, Tolerance::rounding, [=](int x, int y, PlaneIndex plane) -> Sample {
                const Exact sample = sampleAt(*input, x, y, plane);
                if (!input->info().dataChannels().contains(plane.channel))
                    return sample / opaque * to.greatest;
                if (from.greatest <= from.least) return to.least;
                return held(to.least +
                            (sample - from.least) / (from.greatest - from.least) * (to.greatest - to.least));
            }};
}

Cases convertCases() {
    return joined(
        {casesFor({"convert type=u8", "convert type=f32"}, everyType, Content::extremes),
         casesFor({"convert type=i16", "convert type=i64"}, {SampleType::u16, SampleType::f32}),
         casesFor({"convert type=u8 scale=range"}, {SampleType::u16, SampleType::i32, SampleType::f32}),
         casesFor({"convert type=f32 scale=range", "convert type=u8 scale=range min=100 max=4095"},
                  {SampleType::u16}),
         casesFor({"convert type=u8 scale=range"}, {SampleType::u16}, Content::constant)});
}

Expectation invert(const Arguments& arguments, const Inputs& inputs) {
    const ImagePtr& input = inputs.front();
    const SampleType type = input->info().type;
    const Extremes range = isFloat(type)
                               ? extremesOf(*input, input->info().dataChannels())
                               : visitSampleType(type, []<class T>(T) {
                                     return Extremes{static_cast<Exact>(std::numeric_limits<T>::lowest()),
                                                     static_cast<Exact>(std::numeric_limits<T>::max())};
                                 });
    const Exact level = arguments.isAuto("level") ? range.least + range.greatest : arguments.number("level");
    return expectFiltered(
        input, type, isFloat(type) ? Tolerance::rounding : Tolerance::exact,
        [=](int x, int y, PlaneIndex plane) { return level - sampleAt(*input, x, y, plane); });
}

Cases invertCases() {
    return joined({casesFor({"invert"}, everyType),
                   casesFor({"invert level=4095", "invert level=-7"}, everyType, Content::extremes)});
}

Expectation channel(const Arguments& arguments, const Inputs& inputs) {
    const ImagePtr& input = inputs.front();
    const int first = arguments.integer("channel");
    Shape shape = input->info().shape;
    shape.channels = arguments.isAuto("last") ? 1 : arguments.integer("last") - first + 1;
    return {shape, input->info().type, Tolerance::exact, [=](int x, int y, PlaneIndex plane) {
                return sampleAt(*input, x, y, {plane.channel + first - 1, plane.slice, plane.frame});
            }};
}

Cases channelCases() {
    Cases cases = casesFor({"channel"}, everyType, Content::extremes);
    for (const char* step : {"channel channel=3", "channel channel=2 last=4"})
        cases.push_back({step, {{131, 17, 4, 3, 2}, SampleType::u16}});
    return cases;
}

Expectation gray(const Arguments& arguments, const Inputs& inputs) {
    const ImagePtr& input = inputs.front();
    const ImageInfo& info = input->info();
    const int count = info.dataChannels().size();
    std::vector<Exact> weights(count, 1.0L / count);
    if (info.roles.rgb && arguments.text("weights") == "luma") weights = {0.299L, 0.587L, 0.114L};
    Shape shape = info.shape;
    shape.channels -= count - 1;
    return {shape, info.type, Tolerance::rounding, [=](int x, int y, PlaneIndex plane) {
                if (plane.channel == 1) return sampleAt(*input, x, y, {count, plane.slice, plane.frame});
                Exact sum = 0;
                for (; plane.channel < count; ++plane.channel)
                    sum += weights[plane.channel] * sampleAt(*input, x, y, plane);
                return sum;
            }};
}

Cases grayCases() {
    Cases cases = casesFor({"gray", "gray weights=equal"}, everyType);
    cases.push_back({"gray", {{150, 9, 3, 2, 3}, SampleType::u8, {.rgb = true}}});
    return cases;
}

Expectation crop(const Arguments& arguments, const Inputs& inputs) {
    const ImagePtr& input = inputs.front();
    const Shape whole = input->info().shape;
    const auto number = [&](const char* name, int otherwise) {
        return arguments.isAuto(name) ? otherwise : arguments.integer(name);
    };
    const int left = arguments.integer("x");
    const int top = arguments.integer("y");
    const int slice = arguments.integer("first_slice") - 1;
    const int frame = arguments.integer("first_frame") - 1;
    const Shape shape{number("width", whole.width - left), number("height", whole.height - top),
                      whole.channels, number("last_slice", whole.slices) - slice,
                      number("last_frame", whole.frames) - frame};
    return {shape, input->info().type, Tolerance::exact, [=](int x, int y, PlaneIndex plane) {
                return sampleAt(*input, x + left, y + top,
                                {plane.channel, plane.slice + slice, plane.frame + frame});
            }};
}

Cases cropCases() {
    Cases cases = casesFor({"crop", "crop width=1 height=1"}, fastTypes);
    for (const SampleType type : everyType) {
        cases.push_back({"crop x=67 y=3 width=201 height=140", {{301, 150}, type}, Content::extremes});
        cases.push_back({"crop x=1 y=9 first_slice=2 last_slice=3 first_frame=2", {{19, 10, 2, 4, 3}, type}});
    }
    return cases;
}

Expectation flip(const Arguments& arguments, const Inputs& inputs) {
    const ImagePtr& input = inputs.front();
    const Shape shape = input->info().shape;
    return {shape, input->info().type, Tolerance::exact,
            [=, axis = arguments.text("axis")](int x, int y, PlaneIndex plane) {
                if (axis == "x") x = shape.width - 1 - x;
                if (axis == "y") y = shape.height - 1 - y;
                if (axis == "z") plane.slice = shape.slices - 1 - plane.slice;
                if (axis == "t") plane.frame = shape.frames - 1 - plane.frame;
                return sampleAt(*input, x, y, plane);
            }};
}

Cases flipCases() {
    return casesFor({"flip", "flip axis=y", "flip axis=z", "flip axis=t"}, everyType, Content::extremes);
}

Exact projected(std::vector<Exact> samples, const std::string& method) {
    if (method != "sum") std::erase_if(samples, [](Exact sample) { return std::isnan(sample); });
    if (samples.empty()) return NAN;
    if (method == "max") return std::ranges::max(samples);
    if (method == "min") return std::ranges::min(samples);
    Exact sum = 0;
    for (const Exact sample : samples) sum += sample;
    return method == "sum" ? sum : sum / static_cast<Exact>(samples.size());
}

Expectation project(const Arguments& arguments, const Inputs& inputs) {
    const ImagePtr& input = inputs.front();
    const std::string& method = arguments.text("method");
    Shape shape = input->info().shape;
    const bool isAlongZ =
        arguments.text("axis") == "z" || (arguments.text("axis") == "auto" && shape.slices > 1);
    const int count = std::exchange(isAlongZ ? shape.slices : shape.frames, 1);
    SampleType type = method == "mean" ? SampleType::f32 : input->info().type;
    if (method == "sum" && !isFloat(type)) type = SampleType::i64;
    return {shape, type, isFloat(type) ? Tolerance::rounding : Tolerance::exact,
            [=](int x, int y, PlaneIndex plane) {
                std::vector<Exact> samples;
                for (int& index = isAlongZ ? plane.slice : plane.frame; index < count; ++index)
                    samples.push_back(sampleAt(*input, x, y, plane));
                return projected(samples,
                                 input->info().dataChannels().contains(plane.channel) ? method : "max");
            }};
}

Cases projectCases() {
    Cases cases = casesFor({"project", "project method=mean axis=t"}, {SampleType::u16});
    const auto add = [&](const char* step, const std::vector<SampleType>& types) {
        for (const SampleType type : types)
            cases.push_back(
                {step, {{133, 70, 2, 3, 2}, type}, isFloat(type) ? Content::missing : Content::noise});
    };
    add("project", fastTypes);
    add("project method=min axis=t", {SampleType::i16, SampleType::f64});
    add("project method=mean", {SampleType::u16, SampleType::i64, SampleType::f32});
    add("project method=sum",
        {SampleType::u8, SampleType::u32, SampleType::i32, SampleType::i64, SampleType::f32});
    cases.push_back({"project", {{20, 5, 1, 1, 40}, SampleType::u8}, Content::sparse});
    return cases;
}

Expectation calibrate(const Arguments& /*arguments*/, const Inputs& inputs) {
    return expectEqualTo(inputs.front());
}

Cases calibrateCases() {
    return casesFor({"calibrate pixel_size=0.2um"}, fastTypes);
}

const Registration registration{{"convert", convert, convertCases}, {"invert", invert, invertCases},
                                {"channel", channel, channelCases}, {"gray", gray, grayCases},
                                {"crop", crop, cropCases},          {"flip", flip, flipCases},
                                {"project", project, projectCases}, {"calibrate", calibrate, calibrateCases}};

}  // namespace
}  // namespace reticle::test
