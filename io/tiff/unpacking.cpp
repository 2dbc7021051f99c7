#include "io/tiff/unpacking.hpp"

#include <QtEndian>
#include <bit>

#include "io/interleaving.hpp"

namespace reticle::tiff {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Reads the samples of a row in turn.
class BitReader {
public:
    BitReader(const std::byte* row, const Page& page)
        : next_(row), bits_(page.bits), hasByteOrder_(page.hasByteOrder) {}

    std::uint64_t take() {
        if (hasByteOrder_) {
            std::uint64_t value = 0;
            for (int shift = 0; shift < bits_; shift += 8)
                value |= std::to_integer<std::uint64_t>(*next_++) << shift;
            return value;
        }
        if (bits_ <= 32) return takePacked(bits_);
        const std::uint64_t high = takePacked(bits_ - 32);
        return high << 32U | takePacked(32);
    }

private:
    std::uint64_t takePacked(int bits) {
        for (; available_ < bits; available_ += 8)
            pending_ = pending_ << 8U | std::to_integer<unsigned>(*next_++);
        available_ -= bits;
        return pending_ >> available_ & ((std::uint64_t{1} << bits) - 1);
    }

    const std::byte* next_;
    int bits_;
    bool hasByteOrder_;
    std::uint64_t pending_ = 0;
    int available_ = 0;
};

/// TIFF's floats of 16 and 24 bits.
float shortFloat(std::uint64_t stored, int bits) {
    const int fractionBits = bits == 16 ? 10 : 16;
    const int maxExponent = (1 << (bits - 1 - fractionBits)) - 1;
    const int exponent = static_cast<int>(stored >> fractionBits) & maxExponent;
    const int fraction = static_cast<int>(stored) & ((1 << fractionBits) - 1);
    float magnitude = std::ldexp(static_cast<float>(fraction + (exponent > 0 ? 1 << fractionBits : 0)),
                                 std::max(exponent, 1) - maxExponent / 2 - fractionBits);
    if (exponent == maxExponent) magnitude = fraction == 0 ? INFINITY : NAN;
    return (stored >> (bits - 1)) != 0 ? -magnitude : magnitude;
}

template <class T>
bool unpack(const Page& page, const std::byte* stored, T* samples) {
    const std::size_t count = static_cast<std::size_t>(page.chunkWidth) * page.chunkSamples;
    const int unused = 64 - page.bits;
    BitReader reader(stored, page);
    const bool isDifferences = page.hasOddPredictor();
    for (std::size_t i = 0; i < count; ++i) {
        std::uint64_t value = reader.take();
        if constexpr (std::is_floating_point_v<T>) {
            samples[i] = shortFloat(value, page.bits);
        } else {
            if (isDifferences && std::cmp_greater_equal(i, page.chunkSamples))
                value += samples[i - page.chunkSamples];
            value <<= unused;
            const bool isSigned = page.sampleFormat == SAMPLEFORMAT_INT;
            if (!isSigned && !std::in_range<T>(value >> unused)) return false;
            samples[i] = isSigned ? static_cast<T>(static_cast<std::int64_t>(value) >> unused)
                                  : static_cast<T>(value >> unused);
        }
    }
    return true;
}

template <class T>
void accumulate(std::byte* row, std::size_t bytes, std::size_t samples) {
    T* values = reinterpret_cast<T*>(row);
    for (std::size_t sample = 0; sample < samples; ++sample) {
        T sum = 0;
        for (std::size_t i = sample; i < bytes / sizeof(T); i += samples) values[i] = sum += values[i];
    }
}

/// The row holds the highest bytes of all samples, then the next highest, and so on, all as differences.
void undoFloatPredictor(const Page& page, std::byte* row) {
    const std::size_t bytes = page.chunkRowBytes();
    const int sampleBytes = page.bits / 8;
    const int count = page.chunkWidth * page.chunkSamples;
    accumulate<std::uint8_t>(row, bytes, page.chunkSamples);
    const std::vector<std::byte> byRank(row, row + bytes);
    for (int rank = 0; rank < sampleBytes; ++rank) {
        copyStrided(&byRank[static_cast<std::size_t>(rank) * count], 1, row + sampleBytes - 1 - rank,
                    sampleBytes, count, 1);
    }
}

}  // namespace

void restoreRow(const Page& page, std::byte* row) {
    if (page.predictor == PREDICTOR_FLOATINGPOINT) return undoFloatPredictor(page, row);
    const std::size_t bytes = page.chunkRowBytes();
    toHostOrder(page, row, bytes);
    if (page.predictor != PREDICTOR_HORIZONTAL) return;
    if (page.bits == 8) accumulate<std::uint8_t>(row, bytes, page.chunkSamples);
    if (page.bits == 16) accumulate<std::uint16_t>(row, bytes, page.chunkSamples);
    if (page.bits == 32) accumulate<std::uint32_t>(row, bytes, page.chunkSamples);
    if (page.bits == 64) accumulate<std::uint64_t>(row, bytes, page.chunkSamples);
}

bool needsUnpacking(const Page& page) {
    const bool isU64 = page.type == SampleType::i64 && page.sampleFormat != SAMPLEFORMAT_INT;
    return isU64 || page.bits != 8 * bytesPerSample(page.type);
}

bool unpackRow(const Page& page, const std::byte* stored, std::byte* samples) {
    return visitSampleType(page.type,
                           [&]<class T>(T) { return unpack(page, stored, reinterpret_cast<T*>(samples)); });
}

void toHostOrder(const Page& page, std::byte* stored, std::size_t bytes) {
    if (!page.isByteSwapped) return;
    const int bits = page.bits;
    const auto count = static_cast<qsizetype>(bytes * 8 / bits);
    if (bits == 16) qbswap<2>(stored, count, stored);
    if (bits == 24) TIFFSwabArrayOfTriples(reinterpret_cast<std::uint8_t*>(stored), count);
    if (bits == 32) qbswap<4>(stored, count, stored);
    if (bits == 64) qbswap<8>(stored, count, stored);
}

}  // namespace reticle::tiff
