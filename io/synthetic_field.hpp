#pragma once

#include <cstdint>
#include <vector>

#include "compute/image/host_view.hpp"

namespace reticle {

/// The same numbers on every platform, which the standard's distributions do not promise.
class RandomNumbers {
public:
    explicit RandomNumbers(std::uint64_t seed) : state_(seed) {}

    double between(double low, double high);
    /// Close to a normal distribution with a deviation of 1.
    float normal();

private:
    std::uint64_t next();

    std::uint64_t state_;
};

/// An ellipse with a soft edge. Lengths are in pixels.
struct Blob {
    double x = 0;
    double y = 0;
    double majorRadius = 1;
    double minorRadius = 1;
    /// In radians.
    double angle = 0;
    double brightness = 0;
    /// The width of the edge.
    double blur = 1.5;
    /// How strongly the inside is mottled, from 0 to 1.
    double texture = 0;
};

/// A plane of light to paint generated samples on.
class SyntheticField {
public:
    SyntheticField(int width, int height, std::uint64_t seed);

    RandomNumbers& random() { return random_; }

    /// Blobs of random shape whose centres are at least `spacing` times the sum of their radii apart.
    std::vector<Blob> scatter(int count, double smallestRadius, double largestRadius, double spacing);

    void add(const Blob& blob);

    /// Uneven light, from `corner` to `centre`.
    void addBackground(double corner, double centre);

    /// Stores the field as a camera sees it: with a noise variance of `gain` times the light plus `readNoise`
    /// squared.
    void expose(const HostView& image, PlaneIndex plane, double gain, double readNoise);

private:
    /// Smooth noise from -1 to 1, with features about one unit wide.
    double mottle(double x, double y) const;

    int width_;
    int height_;
    RandomNumbers random_;
    std::vector<float> light_;
    std::vector<float> lattice_;
};

}  // namespace reticle
