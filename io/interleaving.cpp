#include "io/interleaving.hpp"

#include <cstring>

namespace reticle {
namespace {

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

}  // namespace reticle
