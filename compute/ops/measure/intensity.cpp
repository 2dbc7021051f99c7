#include "compute/ops/measure/intensity.hpp"

#include <bit>

namespace reticle {
namespace {

/// The twin of Scaling in intensity.cl.
struct Scaling {
    std::int64_t base = 0;
    int exponent = 0;
    int shift = 0;
};

/// The twin of Totals in intensity.cl.
struct Totals {
    std::uint64_t count, lowComplement, high;
    std::array<std::uint64_t, 2> sums, squares;

    // For whole numbers, the samples themselves.
    std::int64_t lowRank() const { return static_cast<std::int64_t>(~lowComplement ^ 1ULL << 63U); }
    std::int64_t highRank() const { return static_cast<std::int64_t>(high ^ 1ULL << 63U); }
};

double sampleOfRank(std::int64_t rank, SampleType type) {
    if (!isFloat(type)) return static_cast<double>(rank);
    const std::int64_t bits = std::abs(rank);
    const double magnitude = type == SampleType::f32 ? std::bit_cast<float>(static_cast<std::int32_t>(bits))
                                                     : std::bit_cast<double>(bits);
    return rank < 0 ? -magnitude : magnitude;
}

/// Gives the object's largest sample 62 bits, and the span of its samples at most 32 when they are squared.
Scaling scalingFor(const Totals& totals, SampleType type) {
    if (totals.count == 0) return {};
    Scaling scaling{totals.lowRank()};
    std::int64_t top = totals.highRank();
    if (isFloat(type)) {
        const double low = sampleOfRank(totals.lowRank(), type);
        const double high = sampleOfRank(totals.highRank(), type);
        const double largest = std::max(-low, high);
        if (largest == 0 || std::isinf(largest)) return {};
        scaling.exponent = 61 - std::ilogb(largest);
        scaling.base = static_cast<std::int64_t>(std::ldexp(low, scaling.exponent));
        top = static_cast<std::int64_t>(std::ldexp(high, scaling.exponent));
    }
    const std::uint64_t span = static_cast<std::uint64_t>(top) - static_cast<std::uint64_t>(scaling.base);
    scaling.shift = static_cast<int>(std::bit_width(span >> 32U));
    return scaling;
}

/// Samples of up to 16 bits were summed from their type's lowest value; this makes it their own lowest.
void moveToOwnBase(Totals& totals, SampleType type) {
    const auto base = static_cast<std::uint64_t>(totals.lowRank() - static_cast<int>(lowestSample(type)));
    totals.squares[0] += base * (totals.count * base - 2 * totals.sums[0]);
    totals.sums[0] -= totals.count * base;
}

Intensity intensityFrom(const Totals& totals, const Scaling& scaling, SampleType type) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    if (totals.count == 0) return {none, none, none, none, none};
    const double low = sampleOfRank(totals.lowRank(), type);
    const double high = sampleOfRank(totals.highRank(), type);
    if (std::isinf(low) || std::isinf(high)) return {low + high, none, low, high, low + high};

    const auto joined = [](const std::array<std::uint64_t, 2>& halves) {
        return static_cast<double>(halves[1]) * 0x1p32 + static_cast<double>(halves[0]);
    };
    const auto scaled = [](double value, int exponent) {
        return exponent == 0 ? value : std::ldexp(value, exponent);
    };
    const auto count = static_cast<double>(totals.count);
    const double reducedMean = scaled(joined(totals.sums) / count, -scaling.shift);
    const double variance = std::max(joined(totals.squares) / count - reducedMean * reducedMean, 0.0);
    const double sum = count * low + scaled(joined(totals.sums), -scaling.exponent);
    const auto wrappedSum =
        static_cast<std::int64_t>(totals.count * static_cast<std::uint64_t>(totals.lowRank()) +
                                  (totals.sums[1] << 32U) + totals.sums[0]);
    return {sum / count,
            scaled(std::sqrt(variance), scaling.shift - scaling.exponent),
            low,
            high,
            sum,
            totals.lowRank(),
            totals.highRank(),
            std::abs(sum) < 0x1p63 ? wrappedSum : toSample<std::int64_t>(sum)};
}

}  // namespace

std::vector<Intensity> intensitiesOf(const Objects& objects, const DeviceImage& channel) {
    Device& device = objects.pieces.device();
    const SampleType type = channel.type();
    const auto sumWith = [&](const Buffer& scalings) {
        const Buffer totals = device.allocateZeroed(objects.count() * sizeof(Totals));
        objects.sum(flatKernel(device, "measure/intensity.cl", "sum_samples", type), channel,
                    objects.pieces.image().region().channels.size(), scalings, totals);
        return device.download<Totals>(totals, objects.count());
    };
    std::vector<Totals> totals = sumWith({});
    std::vector<Scaling> scalings(totals.size());
    if (bytesPerSample(type) <= 2) {
        for (Totals& own : totals) moveToOwnBase(own, type);
    } else {
        // The first pass served only to find each object's range.
        std::ranges::transform(totals, scalings.begin(),
                               [&](const Totals& own) { return scalingFor(own, type); });
        totals = sumWith(device.upload(scalings));
    }
    std::vector<Intensity> intensities(totals.size());
    std::ranges::transform(
        totals, scalings, intensities.begin(),
        [&](const Totals& own, const Scaling& scaling) { return intensityFrom(own, scaling, type); });
    return intensities;
}

}  // namespace reticle
