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

using enum SampleType;

/// The reference's time grows with the window, so large ones get images of their own.
Cases onShape(const std::vector<std::string>& steps, const std::vector<SampleType>& types, Shape shape,
              const std::vector<Content>& contents) {
    Cases cases;
    for (const std::string& step : steps) {
        for (const SampleType type : types) {
            for (const Content content : contents) cases.push_back({step, {shape, type}, content});
        }
    }
    return cases;
}

/// Selection networks, but for the images with NaN.
Cases smallWindows() {
    return joined(
        {casesFor({"median radius=1"}, everyType, Content::extremes),
         casesFor({"median radius=2 border=mirror"}, fastTypes),
         onShape({"median radius=3 shape=disk"}, {u8, i16, u32, i64}, {67, 19}, {Content::extremes}),
         casesFor({"median radius=3 border=zero", "median radius=0", "median radius=1 radius_z=1",
                   "median radius=2.5 shape=disk percentile=20"},
                  {u16}),
         casesFor({"median radius=4 radius_y=0 percentile=100"}, {u8}),
         onShape({"median radius=0", "median radius=1 radius_y=0 radius_z=1 shape=disk"}, {f32},
                 {37, 9, 1, 3}, {Content::missing})});
}

/// Bit planes of each capacity on a GPU, and mostly sliding on a CPU.
Cases mediumWindows() {
    using enum Content;
    return joined(
        {casesFor({"median radius=7 shape=disk"}, {u16}),
         onShape({"median radius=8 radius_y=7 percentile=12.5"}, everyType, {70, 9}, {extremes}),
         onShape({"median radius=9 radius_y=6 percentile=0",
                  "median radius=8 radius_y=7 percentile=100 border=zero"},
                 {u8, f32}, {37, 23}, {missing, sparse}),
         onShape({"median radius=9 border=mirror", "median radius=15", "median radius=17.5 shape=disk"},
                 {u16}, {135, 7}, {noise, scene}),
         onShape({"median radius=3 radius_z=2", "median radius=4 radius_y=3 radius_z=2.5 shape=disk"}, {u16},
                 {35, 5, 2, 6, 2}, {noise})});
}

/// Sliding, with each test for a window's members and both sizes of block numbers.
Cases largeWindows() {
    using enum Content;
    return joined(
        {onShape({"median radius=23"}, everyType, {21, 10}, {extremes}),
         onShape({"median radius=23 percentile=90", "median radius=24.5 shape=disk border=mirror"}, {f32},
                 {37, 13}, {missing}),
         onShape({"median radius=2 radius_y=100 border=zero"}, {u16}, {140, 12},
                 {noise, scene, constant, sparse}),
         // No weights of 32 bits describe this ellipse.
         onShape({"median radius=39 radius_y=40 shape=disk"}, {u16}, {9, 4}, {noise}),
         onShape({"median radius=1.5 radius_y=99 shape=disk percentile=30"}, {u16}, {9, 230}, {scene}),
         onShape({"median radius=7 radius_z=7 shape=disk", "median radius=1 radius_y=7 radius_z=6"}, {u16},
                 {9, 4, 2, 9}, {noise}),
         onShape({"median radius=255 border=mirror", "median radius=255 radius_y=255 radius_z=2"}, {u8},
                 {3, 2}, {noise})});
}

/// Column histograms on a CPU, across their tiles and up to the counts that they can hold.
Cases byteBoxes() {
    using enum Content;
    return joined(
        {onShape({"median radius=8 radius_y=7"}, {u8}, {270, 70}, {scene}),
         onShape({"median radius=5 radius_y=2 radius_z=2 percentile=75"}, {u8}, {20, 7, 2, 4}, {noise}),
         onShape({"median radius=127", "median radius=127 percentile=99"}, {u8}, {4, 3},
                 {extremes, constant})});
}

/// A radius with a unit is round in the specimen: here 4 pixels wide, 2 high and 1 deep.
Cases calibratedWindows() {
    ImageInfo image{{23, 11, 1, 4}, u16};
    image.calibration = {{0.25, 0.5, 1}, "um"};
    return {{"median radius=1um radius_z=1um shape=disk", image}};
}

Cases medianCases() {
    return joined({smallWindows(), calibratedWindows(), mediumWindows(), largeWindows(), byteBoxes()});
}

const Registration registration{{"median", median, medianCases}};

}  // namespace
}  // namespace reticle::test
