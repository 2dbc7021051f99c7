#include <map>
#include <utility>

#include "compute/base/text.hpp"
#include "tests/support/reference.hpp"

namespace reticle::test {
namespace {

using enum SampleType;

/// The weight of each sample of an axis in the blur at `index`. What lies outside adds to the sample that
/// stands there.
std::map<int, Exact> gaussianWeights(double sigma, int index, int size, const std::string& border) {
    const ImagePtr numbered = makeImage({{size, 1}, i32}, [](int x, int, PlaneIndex) { return x + 1; });
    const int radius = static_cast<int>(std::floor(4 * sigma + 0.5));
    std::map<int, Exact> weights;
    Exact total = 0;
    for (int step = -radius; step <= radius; ++step) {
        const Exact weight = step == 0 ? 1 : std::exp(-0.5 * step * step / (sigma * sigma));
        weights[static_cast<int>(borderedSample(*numbered, index + step, 0, {}, border)) - 1] += weight;
        total += weight;
    }
    weights.erase(-1);
    for (auto& [position, weight] : weights) weight /= total;
    return weights;
}

Expectation gaussian(const Arguments& arguments, const Inputs& inputs) {
    const ImageInfo& info = inputs.front()->info();
    // The sum over all three axes at once is too slow for wide kernels, and so is a whole pass for a large
    // image of which only a few pixels are checked; so the sums down the columns are remembered.
    struct Memory {
        std::array<std::map<int, std::map<int, Exact>>, 3> weights;
        std::map<std::array<int, 5>, Exact> columns;
    };
    const std::array sigmas{arguments.length("sigma"), arguments.length("sigma", SpaceAxis::y),
                            info.shape.slices > 1 ? arguments.length("sigma_z", SpaceAxis::z) : 0};
    const std::array sizes{info.shape.width, info.shape.height, info.shape.slices};
    const auto at = [=, input = inputs.front(), border = arguments.text("border"),
                     memory = std::make_shared<Memory>()](int x, int y, PlaneIndex plane) {
        const auto weightsAlong = [&](int axis, int index) -> const std::map<int, Exact>& {
            std::map<int, Exact>& weights = memory->weights[axis][index];
            if (weights.empty()) weights = gaussianWeights(sigmas[axis], index, sizes[axis], border);
            return weights;
        };
        Exact sum = 0;
        for (const auto& [slice, weightZ] : weightsAlong(2, plane.slice)) {
            for (const auto& [column, weightX] : weightsAlong(0, x)) {
                const auto [known, isNew] =
                    memory->columns.try_emplace({column, y, slice, plane.channel, plane.frame});
                if (isNew) {
                    for (const auto& [row, weightY] : weightsAlong(1, y))
                        known->second +=
                            weightY * sampleAt(*input, column, row, {plane.channel, slice, plane.frame});
                }
                sum += weightZ * weightX * known->second;
            }
        }
        return sum;
    };
    return expectFiltered(inputs.front(), info.type, Tolerance::rounding, at);
}

Cases gaussianCases() {
    const ImageInfo oblong{.shape = {90, 40, 1, 5}, .type = f32, .calibration = {{0.2, 0.3, 0.5}, "µm"}};
    return joined(
        {casesFor({"gaussian sigma=1.3"}, everyType),
         casesFor({"gaussian sigma=0", "gaussian sigma=0.4 border=zero", "gaussian sigma=4 border=mirror"},
                  fastTypes),
         casesFor({"gaussian sigma=0.7 sigma_z=1.2 border=mirror"}, {u16, i32, f32}),
         casesFor({"gaussian sigma=0.5"}, {u16, i32, f32}, Content::extremes),
         {{"gaussian sigma=0 sigma_z=2 border=zero", {{70, 9, 2, 21, 2}, u16}},
          {"gaussian sigma=0.6um sigma_z=0.6um", oblong},
          {"gaussian sigma=2", {{4500, 11}, f32}},
          {"gaussian sigma=12 border=zero", {{600, 37}, u8}},
          {"gaussian sigma=64 border=mirror", {{700, 9}, u16}},
          {"gaussian sigma=400", {{150, 20}, u16}},
          {"gaussian sigma=400 border=mirror", {{500, 3}, i32}}}});
}

/// The channels that are compared together with `channel`.
Interval colourOf(const ImageInfo& info, int channel) {
    return info.roles.rgb && channel < 3 ? Interval{0, 3} : Interval::at(channel);
}

Expectation bilateral(const Arguments& arguments, const Inputs& inputs) {
    const double sigmaSpace = arguments.length("sigma_space");
    const double sigmaRange = arguments.number("sigma_range");
    const int radius =
        static_cast<int>(arguments.isAuto("radius") ? std::ceil(2 * sigmaSpace) : arguments.length("radius"));
    const auto at = [=, input = inputs.front(), border = arguments.text("border")](int x, int y,
                                                                                   PlaneIndex plane) {
        const auto sample = [&](int dx, int dy, int channel) {
            return borderedSample(*input, x + dx, y + dy, {channel, plane.slice, plane.frame}, border);
        };
        const Interval colour = colourOf(input->info(), plane.channel);
        Exact sum = 0;
        Exact total = 0;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                double exponent = (dx * dx + dy * dy) / (sigmaSpace * sigmaSpace);
                for (int channel = colour.begin; channel < colour.end; ++channel) {
                    const double difference = (sample(dx, dy, channel) - sample(0, 0, channel)) / sigmaRange;
                    exponent += difference * difference;
                }
                if (std::isnan(exponent)) continue;
                const double weight = std::exp(-exponent / 2);
                sum += weight * sample(dx, dy, plane.channel);
                total += weight;
            }
        }
        return total > 0 ? sum / total : sample(0, 0, plane.channel);
    };
    return expectFiltered(inputs.front(), inputs.front()->info().type, Tolerance::rounding, at);
}

/// A range within which a fair part of the type's noise lies.
double rangeForNoise(SampleType type) {
    if (isFloat(type)) return 500;
    return type == i64 ? 0x1p36 : std::ldexp(1.1, 8 * bytesPerSample(type) - 2);
}

/// `step` ends with the name of its range.
Cases onNoiseOfEveryType(const std::string& step) {
    Cases cases;
    for (const SampleType type : everyType)
        cases = joined({cases, casesFor({concat(step, '=', rangeForNoise(type))}, {type})});
    return cases;
}

const ChannelRoles rgb{.rgb = true};

Cases bilateralCases() {
    return joined({onNoiseOfEveryType("bilateral sigma_space=1 sigma_range"),
                   casesFor({"bilateral sigma_space=3.5 sigma_range=20 border=mirror",
                             "bilateral sigma_space=2 radius=1 sigma_range=0.001 border=zero",
                             "bilateral radius=0 sigma_range=9"},
                            fastTypes, Content::scene),
                   casesFor({"bilateral sigma_space=1 sigma_range=300"}, {u16, i64, f32}, Content::extremes),
                   {{"bilateral sigma_space=2 sigma_range=9000 border=mirror", {{180, 200, 2}, u16}},
                    {"bilateral sigma_space=9 sigma_range=9000", {{40, 37}, u16}},
                    {"bilateral sigma_space=100 radius=255 sigma_range=30000 border=mirror", {{4, 3}, u16}},
                    {"bilateral sigma_space=100 radius=255 sigma_range=900", {{4, 3}, f32}},
                    {"bilateral sigma_space=4.5 sigma_range=30", {{33, 19, 4, 2}, u8, rgb}, Content::scene},
                    {"bilateral sigma_range=500", {{33, 19, 3}, f32, rgb}, Content::missing},
                    {"bilateral sigma_range=50", {{33, 19, 3}, u8}}}});
}

/// The column, the row and the channels of a colour.
using Mode = std::vector<Exact>;

/// Where the mode moves to, or the mode itself if nothing is similar to it.
Mode shifted(const HostImage& image, const Mode& mode, PlaneIndex firstChannel, int radius, double range) {
    const ImageInfo& info = image.info();
    const Interval rows = Interval::at(static_cast<int>(mode[1])).grown(radius).within(info.region().y);
    Mode sums(mode.size());
    Mode point(mode.size());
    int count = 0;
    for (int y = rows.begin; y < rows.end; ++y) {
        const Interval columns = Interval::at(static_cast<int>(mode[0]))
                                     .grown(radius)
                                     .within(info.validArea.span(y, info.shape.width));
        for (int x = columns.begin; x < columns.end; ++x) {
            point[0] = x;
            point[1] = y;
            Exact squares = 0;
            PlaneIndex plane = firstChannel;
            for (std::size_t i = 2; i < mode.size(); ++i, ++plane.channel) {
                point[i] = sampleAt(image, x, y, plane);
                squares += (point[i] - mode[i]) * (point[i] - mode[i]);
            }
            if (!(squares <= Exact{range} * range)) continue;
            std::ranges::transform(sums, point, sums.begin(), std::plus());
            ++count;
        }
    }
    if (count == 0) return mode;
    for (std::size_t i = 0; i < sums.size(); ++i)
        sums[i] = i >= 2 && isFloat(info.type) ? sums[i] / count : std::floor(sums[i] / count + 0.5);
    return sums;
}

Expectation meanShift(const Arguments& arguments, const Inputs& inputs) {
    const auto at = [input = inputs.front(), radius = static_cast<int>(arguments.length("radius")),
                     range = arguments.number("range"),
                     iterations = arguments.integer("iterations")](int x, int y, PlaneIndex plane) {
        const ImageInfo& info = input->info();
        if (!info.validArea.span(y, info.shape.width).contains(x)) return sampleAt(*input, x, y, plane);
        const Interval colour = colourOf(info, plane.channel);
        Mode mode{static_cast<Exact>(x), static_cast<Exact>(y)};
        for (int channel = colour.begin; channel < colour.end; ++channel)
            mode.push_back(sampleAt(*input, x, y, {channel, plane.slice, plane.frame}));
        for (int move = 0; move < iterations; ++move) {
            const Mode next = shifted(*input, mode, {colour.begin, plane.slice, plane.frame}, radius, range);
            if (std::exchange(mode, next) == next) break;
        }
        return mode[2 + plane.channel - colour.begin];
    };
    const SampleType type = inputs.front()->info().type;
    return expectFiltered(inputs.front(), type, isFloat(type) ? Tolerance::rounding : Tolerance::exact, at);
}

Cases meanShiftCases() {
    return joined(
        {onNoiseOfEveryType("meanshift radius=2 range"),
         casesFor({"meanshift radius=7 range=16.5", "meanshift radius=0 range=9"}, {u8, f32}, Content::scene),
         casesFor({"meanshift radius=1 range=1e12 iterations=2"}, {u8, i16, u32}, Content::extremes),
         {{"meanshift radius=12 range=25 iterations=9", {{130, 40, 3}, u8, rgb}, Content::scene},
          {"meanshift radius=4 range=25", {{90, 40, 4, 2}, u16, rgb}, Content::scene},
          {"meanshift radius=2 range=25", {{33, 19, 3}, u8}, Content::scene},
          {"meanshift radius=3 range=800", {{33, 19, 3}, f32, rgb}, Content::missing},
          {"meanshift radius=20 range=9000", {{50, 40}, u16}},
          {"meanshift radius=128 range=254 iterations=2", {{3, 300, 3}, u8, rgb}, Content::extremes},
          {"meanshift radius=255 range=60 iterations=2", {{15, 9, 3}, u8, rgb}},
          {"meanshift radius=255 range=40000 iterations=2", {{15, 9}, u16}}}});
}

const Registration registration{{"gaussian", gaussian, gaussianCases},
                                {"bilateral", bilateral, bilateralCases},
                                {"meanshift", meanShift, meanShiftCases}};

}  // namespace
}  // namespace reticle::test
