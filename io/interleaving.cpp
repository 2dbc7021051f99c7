#include "io/interleaving.hpp"

#include <cstring>

// The byte shuffles that make the RGB loops fast are not in x86-64's baseline.
#if defined(__x86_64__) && defined(__GLIBC__)
#define FOR_EACH_CPU __attribute__((target_clones("avx", "default")))
#else
#define FOR_EACH_CPU
#endif

namespace reticle {
namespace {

FOR_EACH_CPU void splitRgb(const std::byte* __restrict pixels, std::byte* __restrict red,
                           std::byte* __restrict green, std::byte* __restrict blue, std::size_t count) {
    for (std::size_t x = 0; x < count; ++x) {
        red[x] = pixels[3 * x];
        green[x] = pixels[3 * x + 1];
        blue[x] = pixels[3 * x + 2];
    }
}

FOR_EACH_CPU void joinRgb(const std::byte* __restrict red, const std::byte* __restrict green,
                          const std::byte* __restrict blue, std::byte* __restrict pixels, std::size_t count) {
    for (std::size_t x = 0; x < count; ++x) {
        pixels[3 * x] = red[x];
        pixels[3 * x + 1] = green[x];
        pixels[3 * x + 2] = blue[x];
    }
}

bool isRgb8(const HostView& planes) {
    return planes.type == SampleType::u8 && planes.region.channels.size() == 3;
}

template <std::size_t SampleBytes>
void copyEach(const std::byte* from, std::size_t fromStep, std::byte* to, std::size_t toStep,
              std::size_t count) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(to + i * toStep * SampleBytes, from + i * fromStep * SampleBytes, SampleBytes);
    }
}

}  // namespace

void copyStrided(const std::byte* from, int fromStep, std::byte* to, int toStep, int count, int sampleBytes) {
    if (fromStep == 1 && toStep == 1) {
        std::memcpy(to, from, static_cast<std::size_t>(count) * sampleBytes);
        return;
    }
    const auto copy = sampleBytes == 1   ? copyEach<1>
                      : sampleBytes == 2 ? copyEach<2>
                      : sampleBytes == 4 ? copyEach<4>
                                         : copyEach<8>;
    copy(from, fromStep, to, toStep, count);
}

void deinterleaveRow(const std::byte* pixels, int pixelSamples, const HostView& planes, int y) {
    const int sampleBytes = bytesPerSample(planes.type);
    const int width = planes.region.x.size();
    const std::int64_t apart = planes.strides.channel * sampleBytes;
    std::byte* const first = planes.row(planes.region.plane(0), y);
    if (isRgb8(planes) && pixelSamples == 3)
        return splitRgb(pixels, first, first + apart, first + 2 * apart, width);
    for (int channel = 0; channel < planes.region.channels.size(); ++channel) {
        copyStrided(pixels + channel * sampleBytes, pixelSamples, first + channel * apart, 1, width,
                    sampleBytes);
    }
}

void interleaveRow(const HostView& planes, int y, std::byte* pixels) {
    const int sampleBytes = bytesPerSample(planes.type);
    const int width = planes.region.x.size();
    const int channels = planes.region.channels.size();
    const std::int64_t apart = planes.strides.channel * sampleBytes;
    const std::byte* const first = planes.row(planes.region.plane(0), y);
    if (isRgb8(planes)) return joinRgb(first, first + apart, first + 2 * apart, pixels, width);
    for (int channel = 0; channel < channels; ++channel) {
        copyStrided(first + channel * apart, 1, pixels + channel * sampleBytes, channels, width, sampleBytes);
    }
}

}  // namespace reticle
