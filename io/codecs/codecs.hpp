#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compute/image/sample_type.hpp"

namespace reticle {

/// Interleaved pixels without gaps between rows. Colours are in OpenCV's order: blue, green, red, alpha.
struct Picture {
    int width = 0;
    int height = 0;
    int channels = 0;
    SampleType type = SampleType::u8;
    std::shared_ptr<std::byte[]> samples;
};

/// What the module reticle-codecs offers. Failures throw an Error with the cause.
struct Codecs {
    /// No samples if the file is in no known format, or damaged.
    Picture (*decode)(std::span<const unsigned char> file);
    std::vector<unsigned char> (*encode)(const Picture& picture, const std::string& suffix);
};

extern "C" const Codecs* reticleCodecs();

}  // namespace reticle
