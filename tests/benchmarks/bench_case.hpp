#pragma once

#include "tests/support/images.hpp"

namespace reticle::bench {

/// Steps on an image, written as "median radius=2 on u16 8192x8192 noise". The size may go on with channels
/// and slices, and "rgb" may follow it. In "threshold > label on ...", only the last step is timed.
struct BenchCase {
    explicit BenchCase(const std::string& text, double targetRatio = 2);

    /// Equal for cases with the same image.
    std::string imageText() const { return text.substr(text.rfind(" on ")); }
    test::ImagePtr makeImage() const;

    std::string text;
    /// How many times as fast as the fastest peer it is meant to be.
    double targetRatio;
    /// How many times CUDA's time OpenCL may take on the same GPU.
    double openClAllowance = 1.25;
    Pipeline pipeline;
    ImageInfo image;
    /// A test::Content, "blobs" for a mask of round objects, or "real" for a tiled micrograph.
    std::string content = "noise";
};

// With filters, these give only the cases that contain one of them.

/// The cases that the product's speed is stated for.
std::vector<BenchCase> targetCases(DeviceKind kind, const std::vector<std::string>& filters);

/// Other types, radii, shapes, sizes and contents, to find cliffs.
std::vector<BenchCase> sweepCases(DeviceKind kind, const std::vector<std::string>& filters);

}  // namespace reticle::bench
