#include "tests/support/reference.hpp"

namespace reticle::test {
namespace {

Expectation sobel(const Arguments& arguments, const Inputs& inputs) {
    const auto at = [input = inputs.front(), output = arguments.text("output"),
                     border = arguments.text("border")](int x, int y,
                                                        PlaneIndex plane) -> std::optional<Exact> {
        const auto sample = [&](int dx, int dy) {
            return borderedSample(*input, x + dx, y + dy, plane, border);
        };
        Exact alongX = 0;
        Exact alongY = 0;
        for (int across = -1; across <= 1; ++across) {
            const int weight = across == 0 ? 2 : 1;
            alongX += weight * (sample(1, across) - sample(-1, across));
            alongY += weight * (sample(across, 1) - sample(across, -1));
        }
        if (output == "magnitude") return std::sqrt(alongX * alongX + alongY * alongY);
        if (output == "direction") return std::atan2(alongY, alongX);
        return output == "x" ? alongX : alongY;
    };
    return expectFiltered(inputs.front(), SampleType::f32, Tolerance::rounding, at);
}

Cases sobelCases() {
    return joined(
        {casesFor({"sobel", "sobel output=x border=mirror", "sobel output=y border=zero"}, everyType),
         casesFor({"sobel output=direction"}, fastTypes),
         casesFor({"sobel output=direction"}, {SampleType::u8}, Content::sparse),
         casesFor({"sobel"}, {SampleType::i64, SampleType::f32, SampleType::f64}, Content::extremes)});
}

Expectation gradient(const Arguments& arguments, const Inputs& inputs) {
    const auto at = [input = inputs.front(), output = arguments.text("output"),
                     isVolume = arguments.flag("volume")](int x, int y, PlaneIndex plane) {
        const auto slope = [](int index, int size, const auto& sample) {
            const int before = std::max(index - 1, 0);
            const int after = std::min(index + 1, size - 1);
            return (sample(after) - sample(before)) / std::max(after - before, 1);
        };
        const Shape& shape = input->info().shape;
        const Exact alongX = slope(x, shape.width, [&](int i) { return sampleAt(*input, i, y, plane); });
        const Exact alongY = slope(y, shape.height, [&](int i) { return sampleAt(*input, x, i, plane); });
        Exact alongZ = 0;
        if (shape.slices > 1 && (isVolume || output == "z")) {
            alongZ = slope(plane.slice, shape.slices,
                           [&](int i) { return sampleAt(*input, x, y, {plane.channel, i, plane.frame}); });
        }
        if (output == "magnitude") return std::sqrt(alongX * alongX + alongY * alongY + alongZ * alongZ);
        return output == "x" ? alongX : output == "y" ? alongY : alongZ;
    };
    return expectFiltered(inputs.front(), SampleType::f32, Tolerance::rounding, at);
}

Cases gradientCases() {
    return joined({casesFor({"gradient", "gradient volume=true"}, everyType),
                   casesFor({"gradient output=x", "gradient output=y", "gradient output=z"}, fastTypes),
                   casesFor({"gradient"}, {SampleType::f32}, Content::extremes),
                   {{"gradient output=z", {{70, 50, 1, 19}, SampleType::u16}}}});
}

const Registration registration{{"sobel", sobel, sobelCases}, {"gradient", gradient, gradientCases}};

}  // namespace
}  // namespace reticle::test
