#include "tests/support/reference.hpp"

namespace reticle::test {
namespace {

using Offset = std::array<int, 3>;

std::vector<Offset> windowOf(const Arguments& arguments) {
    const Exact radiusX = arguments.length("radius");
    const Exact radiusY =
        arguments.length(arguments.isAuto("radius_y") ? "radius" : "radius_y", SpaceAxis::y);
    const Exact radiusZ = arguments.length("radius_z", SpaceAxis::z);
    const bool isSquare = arguments.text("shape") == "square";
    const auto share = [](int offset, Exact radius) {
        return offset == 0 ? 0 : offset * offset / (radius * radius);
    };
    std::vector<Offset> window;
    for (int z = -static_cast<int>(radiusZ); z <= radiusZ; ++z) {
        for (int y = -static_cast<int>(radiusY); y <= radiusY; ++y) {
            for (int x = -static_cast<int>(radiusX); x <= radiusX; ++x) {
                if (isSquare || share(x, radiusX) + share(y, radiusY) + share(z, radiusZ) <= 1 + 1e-15L)
                    window.push_back({x, y, z});
            }
        }
    }
    return window;
}

Expectation median(const Arguments& arguments, const Inputs& inputs) {
    const auto at = [input = inputs.front(), window = windowOf(arguments), border = arguments.text("border"),
                     percentile = arguments.number("percentile")](int x, int y,
                                                                  PlaneIndex plane) -> std::optional<Exact> {
        if (const Exact own = sampleAt(*input, x, y, plane); std::isnan(own)) return own;
        std::vector<Exact> samples;
        samples.reserve(window.size());
        for (const auto& [dx, dy, dz] : window) {
            const Exact sample = borderedSample(*input, x + dx, y + dy,
                                                {plane.channel, plane.slice + dz, plane.frame}, border);
            if (!std::isnan(sample)) samples.push_back(sample);
        }
        const auto rank = static_cast<int>(static_cast<double>(samples.size() - 1) * percentile / 100);
        std::ranges::nth_element(samples, samples.begin() + rank);
        return samples[rank];
    };
    return expectFiltered(inputs.front(), inputs.front()->info().type, Tolerance::exact, at);
}

Cases medianCases() {
    using enum SampleType;
    return joined({casesFor({"median radius=1"}, everyType, Content::extremes),
                   casesFor({"median radius=2 border=mirror"}, fastTypes),
                   casesFor({"median radius=3 border=zero", "median radius=0", "median radius=1 radius_z=1",
                             "median radius=2.5 shape=disk percentile=20"},
                            {u16}),
                   casesFor({"median radius=6 shape=disk"}, {u16, i32})});
}

const Registration registration{{"median", median, medianCases}};

}  // namespace
}  // namespace reticle::test
