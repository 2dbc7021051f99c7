#pragma once

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "compute/image/image_info.hpp"

namespace reticle::bench {

/// A case as other libraries need it.
struct PeerTask {
    std::string operation;
    /// Every parameter, as text.
    std::map<std::string, std::string> arguments;
    Shape shape;
    SampleType type = SampleType::u8;
    bool rgb = false;
    /// Plane after plane.
    const std::byte* samples = nullptr;

    const std::string& text(const std::string& name) const { return arguments.at(name); }
    double number(const std::string& name) const { return std::stod(text(name)); }
    int radius() const { return static_cast<int>(number("radius")); }
    bool is3d() const {
        const auto isSet = [&](const char* name) { return arguments.contains(name) && number(name) > 0; };
        return isSet("radius_z") || isSet("sigma_z");
    }
    int planeCount() const { return static_cast<int>(shape.region().planeCount()); }
    std::size_t rowBytes() const { return static_cast<std::size_t>(shape.width) * bytesPerSample(type); }
    std::size_t planeBytes() const { return rowBytes() * shape.height; }

    /// The square or disk of `radius`, row by row.
    std::vector<std::uint8_t> footprint() const {
        std::vector<std::uint8_t> cells;
        for (int y = -radius(); y <= radius(); ++y) {
            for (int x = -radius(); x <= radius(); ++x) {
                cells.push_back(text("shape") == "square" || std::hypot(x, y) <= number("radius") ? 1 : 0);
            }
        }
        return cells;
    }

    /// The samples with each pixel's channels side by side.
    std::vector<std::byte> interleaved() const {
        const std::size_t size = bytesPerSample(type);
        std::vector<std::byte> pixels(planeBytes() * shape.channels);
        for (int channel = 0; channel < shape.channels; ++channel) {
            for (std::size_t at = 0; at < planeBytes(); at += size) {
                std::copy_n(samples + channel * planeBytes() + at, size,
                            &pixels[at * shape.channels + channel * size]);
            }
        }
        return pixels;
    }
};

struct PeerTime {
    std::string name;
    double seconds = 0;
};

/// What each peer module exports as reticleTimePeers. It adds nothing for a task that it cannot do.
using TimePeers = void(const PeerTask& task, std::vector<PeerTime>& times);

}  // namespace reticle::bench
