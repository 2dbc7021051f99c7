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
         casesFor({"sobel output=direction"}, {SampleType::u8, SampleType::u16})});
}

const Registration registration{{"sobel", sobel, sobelCases}};

}  // namespace
}  // namespace reticle::test
