#include "io/synthetic_field.hpp"

#include <numbers>

namespace reticle {
namespace {

constexpr int latticeSide = 64;

double smoothStep(double t) {
    return t * t * (3 - 2 * t);
}

}  // namespace

/// SplitMix64.
std::uint64_t RandomNumbers::next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27U) * 0x94d049bb133111eb;
    return bits ^ bits >> 31U;
}

double RandomNumbers::between(double low, double high) {
    return low + (high - low) * static_cast<double>(next() >> 11U) * 0x1p-53;
}

float RandomNumbers::normal() {
    const std::uint64_t bits = next();
    const auto sum = static_cast<int>((bits & 0xffffU) + (bits >> 16U & 0xffffU) + (bits >> 32U & 0xffffU) +
                                      (bits >> 48U));
    return (static_cast<float>(sum) / 65535 - 2) * std::numbers::sqrt3_v<float>;
}

SyntheticField::SyntheticField(int width, int height, std::uint64_t seed)
    : width_(width),
      height_(height),
      random_(seed),
      light_(static_cast<std::size_t>(width) * height),
      lattice_(latticeSide * latticeSide) {
    for (float& knot : lattice_) knot = static_cast<float>(random_.between(-1, 1));
}

std::vector<Blob> SyntheticField::scatter(int count, double smallestRadius, double largestRadius,
                                          double spacing) {
    std::vector<Blob> blobs;
    for (int attempt = 0; attempt < 100 * count && std::ssize(blobs) < count; ++attempt) {
        Blob blob{random_.between(0, width_), random_.between(0, height_),
                  random_.between(smallestRadius, largestRadius)};
        blob.minorRadius = blob.majorRadius * random_.between(0.68, 0.95);
        blob.angle = random_.between(0, std::numbers::pi);
        const auto isTooClose = [&](const Blob& other) {
            return std::hypot(blob.x - other.x, blob.y - other.y) <
                   spacing * (blob.majorRadius + other.majorRadius);
        };
        if (std::ranges::none_of(blobs, isTooClose)) blobs.push_back(blob);
    }
    return blobs;
}

void SyntheticField::add(const Blob& blob) {
    const int reach = static_cast<int>(blob.majorRadius * (1 + blob.blur / blob.minorRadius)) + 1;
    const Interval columns = Interval::at(static_cast<int>(blob.x)).grown(reach).within({0, width_});
    const Interval rows = Interval::at(static_cast<int>(blob.y)).grown(reach).within({0, height_});
    const double cosine = std::cos(blob.angle);
    const double sine = std::sin(blob.angle);
    for (int y = rows.begin; y < rows.end; ++y) {
        for (int x = columns.begin; x < columns.end; ++x) {
            const double along = ((x - blob.x) * cosine + (y - blob.y) * sine) / blob.majorRadius;
            const double across = ((y - blob.y) * cosine - (x - blob.x) * sine) / blob.minorRadius;
            const double depth = (1 - std::sqrt(along * along + across * across)) * blob.minorRadius;
            const double cover = std::min(0.5 + depth / (2 * blob.blur), 1.0);
            if (cover <= 0) continue;
            const double pattern =
                blob.texture > 0 ? 0.6 * mottle(x / 9.0, y / 9.0) + 0.4 * mottle(y / 3.7, x / 3.7) : 0;
            light_[static_cast<std::size_t>(y) * width_ + x] +=
                static_cast<float>(blob.brightness * smoothStep(cover) * (1 + blob.texture * pattern));
        }
    }
}

void SyntheticField::addBackground(double corner, double centre) {
    float* light = light_.data();
    for (int y = 0; y < height_; ++y) {
        const double down = 2.0 * y / height_ - 1;
        for (int x = 0; x < width_; ++x) {
            const double right = 2.0 * x / width_ - 1;
            *light++ += static_cast<float>(centre + (corner - centre) * (right * right + down * down) / 2);
        }
    }
}

void SyntheticField::expose(const HostView& image, PlaneIndex plane, double gain, double readNoise) {
    visitSampleType(image.type, [&]<class T>(T) {
        const float* light = light_.data();
        for (int y = 0; y < height_; ++y) {
            T* row = image.row<T>(plane, y);
            for (int x = 0; x < width_; ++x, ++light) {
                const double variance = gain * std::max(*light, 0.0F) + readNoise * readNoise;
                row[x] = toSample<T>(*light + std::sqrt(variance) * random_.normal());
            }
        }
    });
}

double SyntheticField::mottle(double x, double y) const {
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const auto alongRow = [&](int at) {
        const float* knots = &lattice_[at % latticeSide * latticeSide];
        const double left = knots[column % latticeSide];
        return left + (knots[(column + 1) % latticeSide] - left) * smoothStep(x - column);
    };
    const double above = alongRow(row);
    return above + (alongRow(row + 1) - above) * smoothStep(y - row);
}

}  // namespace reticle
