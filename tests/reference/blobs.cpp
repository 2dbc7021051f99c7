#include "tests/support/reference.hpp"

namespace reticle::test {
namespace {

Exact blurredAt(const HostImage& image, int x, int y, PlaneIndex plane, double sigma, bool isVolume) {
    const int radius = static_cast<int>(std::lround(4 * sigma));
    const int depth = isVolume ? radius : 0;
    Exact sum = 0;
    Exact weights = 0;
    for (int dz = -depth; dz <= depth; ++dz) {
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                const double weight = std::exp(-(dx * dx + dy * dy + dz * dz) / (2 * sigma * sigma));
                sum += weight * borderedSample(image, x + dx, y + dy,
                                               {plane.channel, plane.slice + dz, plane.frame}, "nearest");
                weights += weight;
            }
        }
    }
    return sum / weights;
}

/// For a given size and no least contrast. tests/analysis/ checks what is taken from the data.
Expectation enhanceBlobs(const Arguments& arguments, const Inputs& inputs) {
    const auto at = [input = inputs.front(), size = arguments.length("size"),
                     sign = arguments.flag("dark") ? -1 : 1, isVolume = arguments.flag("volume")](
                        int x, int y, PlaneIndex plane) -> std::optional<Exact> {
        const Exact coarse = blurredAt(*input, x, y, plane, 0.7 * size, isVolume);
        const Exact excess =
            sign * (blurredAt(*input, x, y, plane, std::max(size / 14, 0.7), isVolume) - coarse);
        if (excess > 0 && excess < 2e-5 * std::abs(coarse)) return std::nullopt;
        return excess <= 0 ? 0 : excess;
    };
    return expectFiltered(inputs.front(), SampleType::f32, Tolerance::rounding, at);
}

Cases blobCases() {
    Cases cases = casesFor({"enhance_blobs size=4 min_contrast=0"}, {SampleType::u16, SampleType::f32});
    cases.push_back({"enhance_blobs size=16 min_contrast=0 dark=true", {{60, 40}}, Content::scene});
    cases.push_back({"enhance_blobs size=3 min_contrast=0 volume=true", {{20, 12, 1, 6}}});
    return cases;
}

const Registration registration{{"enhance_blobs", enhanceBlobs, blobCases}};

}  // namespace
}  // namespace reticle::test
