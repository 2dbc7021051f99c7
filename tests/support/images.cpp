#include "tests/support/images.hpp"

namespace reticle::test {
namespace {

/// SplitMix64's finaliser: noise that depends only on the position.
std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

std::uint64_t noiseAt(int x, int y, PlaneIndex plane) {
    const std::uint64_t planeBits = plane.channel + 61 * plane.slice + 100003 * plane.frame;
    return scramble((planeBits << 44) + (static_cast<std::uint64_t>(y) << 22) + x + 0x9e3779b97f4a7c15);
}

template <class T>
T noiseSample(std::uint64_t bits) {
    if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(static_cast<double>(bits >> 11) * 0x1p-53 * 2000 - 1000);
    } else if constexpr (sizeof(T) == 8) {
        return static_cast<T>(bits) >> 26;
    } else {
        return static_cast<T>(bits >> 16);
    }
}

template <class T>
T sceneSample(int x, int y, PlaneIndex plane, std::uint64_t bits) {
    const auto patch = static_cast<double>(noiseAt((x + y / 3) / 23, y / 17, plane) % 200);
    const double slope = std::abs((x + 2 * y) % 128 - 64) / 2.0;
    return toSample<T>(patch + slope + static_cast<double>(bits % 2300) / 100);
}

template <class T>
T contentSample(Content content, int x, int y, PlaneIndex plane) {
    using Limits = std::numeric_limits<T>;
    const std::uint64_t bits = noiseAt(x, y, plane);
    switch (content) {
    case Content::extremes:
        if (bits % 8 == 0) return Limits::is_integer ? Limits::lowest() : toSample<T>(-1e30);
        if (bits % 8 == 1) return Limits::is_integer ? Limits::max() : toSample<T>(1e30);
        break;
    case Content::missing:
        if (bits % 8 == 0) return Limits::quiet_NaN();
        break;
    case Content::scene:
        return sceneSample<T>(x, y, plane, bits);
    case Content::constant:
        return 77;
    case Content::sparse:
        if (bits % 20 != 0) return 0;
        break;
    case Content::noise:
        break;
    }
    return noiseSample<T>(bits);
}

/// `sample` is given a zero of the sample type, then the position.
template <class Sampler>
ImagePtr generate(const ImageInfo& info, const Sampler& sample) {
    auto image = std::make_shared<HostImage>(info);
    visitSampleType(info.type, [&]<class T>(T zero) {
        T* next = image->view().row<T>({}, 0);
        for (std::int64_t index = 0; index < info.region().planeCount(); ++index) {
            const PlaneIndex plane = info.region().plane(index);
            for (int y = 0; y < info.shape.height; ++y) {
                for (int x = 0; x < info.shape.width; ++x)
                    *next++ = static_cast<T>(sample(zero, x, y, plane));
            }
        }
    });
    return image;
}

}  // namespace

std::string_view nameOf(Content content) {
    constexpr std::array names{"noise", "extremes", "missing", "scene", "constant", "sparse"};
    return names[static_cast<std::size_t>(content)];
}

Exact sampleAt(const HostImage& image, int x, int y, PlaneIndex plane) {
    const auto& [width, height, channels, slices, frames] = image.info().shape;
    const std::int64_t planeNumber =
        (std::int64_t{plane.frame} * slices + plane.slice) * channels + plane.channel;
    const std::int64_t index = (planeNumber * height + y) * width + x;
    return visitSampleType(image.info().type, [&]<class T>(T) {
        return static_cast<Exact>(reinterpret_cast<const T*>(image.data())[index]);
    });
}

ImagePtr makeImage(const ImageInfo& info, const std::function<Exact(int, int, PlaneIndex)>& sample) {
    return generate(info, [&](auto, int x, int y, PlaneIndex plane) { return sample(x, y, plane); });
}

ImagePtr makeImage(const ImageInfo& info, Content content) {
    return generate(info, [&]<class T>(T, int x, int y, PlaneIndex plane) {
        return contentSample<T>(content, x, y, plane);
    });
}

ImagePtr makeImage(const ImageInfo& info, const std::vector<double>& samples) {
    std::size_t next = 0;
    return makeImage(info, [&](int, int, PlaneIndex) { return samples.at(next++); });
}

std::vector<double> samplesOf(const HostImage& image) {
    return visitSampleType(image.info().type, [&]<class T>(T) {
        const auto* first = reinterpret_cast<const T*>(image.data());
        return std::vector<double>(first, first + image.info().region().sampleCount());
    });
}

Pipeline parsePipeline(const std::vector<std::string>& steps) {
    Pipeline pipeline(steps.size());
    std::ranges::transform(steps, pipeline.begin(), parseStep);
    return pipeline;
}

ImagePtr runSteps(Device& device, const ImagePtr& image, const std::vector<std::string>& steps) {
    Evaluator evaluator(device);
    return HostImage::copyOf(*evaluator.hostSource(Plan(image, parsePipeline(steps)).result()));
}

Table tableOfSteps(Device& device, const ImagePtr& image, const std::vector<std::string>& steps) {
    return *Evaluator(device).table(Plan(image, parsePipeline(steps)).result());
}

}  // namespace reticle::test
