#pragma once

#include <functional>

#include "compute/image/host_image.hpp"
#include "compute/pipeline/evaluator.hpp"

namespace reticle::test {

/// Holds every sample of every type exactly, where long double is wider than double.
using Exact = long double;
using ImagePtr = std::shared_ptr<const HostImage>;

enum class Content {
    /// Uniform over 8- and 16-bit types, over ±1000 for floats, and over a wide band for the other types.
    noise,
    /// Noise with the type's lowest and highest values among it; for floats, ±1e30.
    extremes,
    /// Noise with one NaN in eight, for floats.
    missing,
    /// Patches and slopes from 0 to 255 with a little noise, as a picture has.
    scene,
    constant,
    /// Noise in one sample of twenty, and zeros.
    sparse,
};

std::string_view nameOf(Content content);

Exact sampleAt(const HostImage& image, int x, int y, PlaneIndex plane = {});

ImagePtr makeImage(const ImageInfo& info, const std::function<Exact(int x, int y, PlaneIndex plane)>& sample);
ImagePtr makeImage(const ImageInfo& info, Content content);

/// `samples` are in storage order.
ImagePtr makeImage(const ImageInfo& info, const std::vector<double>& samples);
std::vector<double> samplesOf(const HostImage& image);

Pipeline parsePipeline(const std::vector<std::string>& steps);

ImagePtr runSteps(Device& device, const ImagePtr& image, const std::vector<std::string>& steps);
Table tableOfSteps(Device& device, const ImagePtr& image, const std::vector<std::string>& steps);

}  // namespace reticle::test
