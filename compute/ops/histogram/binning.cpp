#include "compute/ops/histogram/binning.hpp"

#include <bit>

#include "compute/kernels/pixels.hpp"

namespace reticle {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

bool isWhole(double value) {
    return value == std::floor(value);
}

/// The least sample that does not lie before `edge`; nothing if all do.
template <class T>
std::optional<T> firstFrom(double edge) {
    if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(edge);
    } else {
        if (edge > static_cast<double>(std::numeric_limits<T>::max())) return std::nullopt;
        if (std::abs(edge) < 0x1p53) return toSample<T>(std::ceil(edge));
        // Samples are compared as doubles, and several round to this one.
        const double previous = std::nextafter(edge, -infinity);
        if (edge <= static_cast<double>(std::numeric_limits<T>::lowest())) return toSample<T>(edge);
        const auto middle = static_cast<T>(toSample<T>(previous) + toSample<T>((edge - previous) / 2));
        return static_cast<double>(middle) < edge ? middle + 1 : middle;
    }
}

/// The greatest sample that does not lie beyond `end`; nothing if all do.
template <class T>
std::optional<T> lastUpTo(double end) {
    if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(end);
    } else {
        const std::optional<T> beyond = firstFrom<T>(std::nextafter(end, infinity));
        if (!beyond) return std::numeric_limits<T>::max();
        return *beyond == std::numeric_limits<T>::lowest() ? std::nullopt : std::optional<T>(*beyond - 1);
    }
}

/// The table of bins.cl for floats.
template <class T>
std::vector<T> floatStarts(const Binning& binning) {
    constexpr T greatest = std::numeric_limits<T>::max();
    const T end = std::min(static_cast<T>(binning.range.max), greatest);
    std::vector<T> starts(binning.bins + 2, binning.includesEnd ? std::nextafter(end, T{INFINITY}) : end);
    for (int bin = 0; bin < binning.bins; ++bin)
        starts[bin] = std::max(static_cast<T>(binning.edge(bin)), -greatest);
    return starts;
}

/// The same for integers. What lies beyond every i64 is given as the greatest.
std::vector<std::int64_t> wholeStarts(const Binning& binning) {
    const auto startAt = [](double edge) { return firstFrom<std::int64_t>(edge).value_or(INT64_MAX); };
    const double end = binning.range.max;
    std::vector<std::int64_t> starts(binning.bins + 2,
                                     startAt(binning.includesEnd ? std::nextafter(end, infinity) : end));
    for (int bin = 0; bin < binning.bins; ++bin) starts[bin] = startAt(binning.edge(bin));
    return starts;
}

int binOfGreatestI64(const Binning& binning) {
    const double greatest = highestSample(SampleType::i64);
    if (binning.range.max < greatest) return -1;
    int bin = binning.bins - 1;
    while (bin >= 0 && binning.edge(bin) > greatest) --bin;
    return bin;
}

/// Bin i holds the value range.min + i and no other.
bool hasBinForEachValue(SampleType type, const Binning& binning) {
    const auto [min, max] = binning.range;
    if (bytesPerSample(type) > 2 || !isWhole(min) || std::abs(min) > 1 << 16) return false;
    if (max - min == binning.bins) return !binning.includesEnd || max > highestSample(type);
    return max - min == binning.bins - 1 && binning.includesEnd;
}

double roundingErrorOf(SampleType type) {
    return type == SampleType::f32 ? 0x1p-24 : 0x1p-53;
}

}  // namespace

SampleBounds SampleBounds::of(SampleType type, Range range) {
    return visitSampleType(type, [&]<class T>(T) {
        const std::optional<T> first = firstFrom<T>(range.min);
        const std::optional<T> last = lastUpTo<T>(range.max);
        const T lowest = first && last ? *first : T{1};
        const T highest = first && last ? *last : T{0};
        SampleBounds bounds;
        std::memcpy(&bounds.lowest, &lowest, sizeof(T));
        std::memcpy(&bounds.highest, &highest, sizeof(T));
        return bounds;
    });
}

Binning Binning::forData(SampleType type, Range dataRange) {
    if (bytesPerSample(type) > 2) return over(dataRange, 256);
    const double first = std::max(std::ceil(dataRange.min), lowestSample(type));
    const double last = std::min(std::floor(dataRange.max), highestSample(type));
    if (last < first) return over(dataRange, 1);
    return {static_cast<int>(last - first) + 1, {first, last + 1}, false};
}

Binning Binning::over(Range range, int bins) {
    return {bins, range.min < range.max ? range : Range{range.min - 0.5, range.max + 0.5}};
}

double Binning::edge(int index) const {
    if (index == bins) return range.max;
    // Halves cannot overflow and round alike. The product must be rounded before the sum, as NumPy's is.
    const volatile double halfDistance = index * ((range.max / 2 - range.min / 2) / bins);
    return 2 * (halfDistance + range.min / 2);
}

BinRule::BinRule(Device& device, SampleType type, std::uint64_t firstKey, int shift, int bins)
    : realType_(realTypeFor(device, type)), layout_{firstKey, bins, shift} {}

BinRule::BinRule(Device& device, SampleType type, const Binning& binning)
    : BinRule(device, type, 0, 0, binning.bins) {
    if (hasBinForEachValue(type, binning)) {
        layout_.firstKey = static_cast<std::int64_t>(binning.range.min);
        return;
    }
    method_ = fitEstimate(binning) ? Method::byEstimate : Method::bySearch;
    if (isFloat(type)) {
        starts_ = type == SampleType::f32 ? device.upload(floatStarts<float>(binning))
                                          : device.upload(floatStarts<double>(binning));
        return;
    }
    const std::vector<std::int64_t> starts = wholeStarts(binning);
    if (bytesPerSample(type) <= 2 && fitProduct(starts, scale_)) {
        method_ = Method::byProduct;
        return;
    }
    layout_.binOfGreatest = binOfGreatestI64(binning);
    starts_ = device.upload(starts);
}

bool BinRule::fitProduct(const std::vector<std::int64_t>& starts, double binsPerValue) {
    constexpr std::int64_t one = std::int64_t{1} << 32;
    constexpr std::int64_t farthest = 1 << 20;
    const std::int64_t first = starts.front();
    if (first < -farthest || starts.back() > farthest || starts.back() <= first || binsPerValue > 1)
        return false;
    const std::int64_t factor = std::min<std::int64_t>(std::llround(binsPerValue * one), one - 1);

    // Each start must reach its bin, and the value before it must not.
    std::int64_t leastAddend = 0;
    std::int64_t greatestAddend = one - 1;
    for (int bin = 1; bin < layout_.bins; ++bin) {
        const std::int64_t missing = bin * one - (starts[bin] - first) * factor;
        leastAddend = std::max(leastAddend, missing);
        greatestAddend = std::min(greatestAddend, missing + factor - 1);
    }
    layout_.firstKey = first;
    layout_.span = starts.back() - 1 - first;
    layout_.lastBin = layout_.bins - 1;
    layout_.factor = factor;
    layout_.addend = leastAddend;
    return leastAddend <= greatestAddend;
}

bool BinRule::fitEstimate(const Binning& binning) {
    const auto [min, max] = binning.range;
    origin_ = min;
    scale_ = binning.bins / (max - min);
    // The sample, the origin and the edge are each rounded once, and the position four times.
    const double magnitude = std::max(std::abs(min), std::abs(max));
    const double doubt =
        4 * (roundingErrorOf(realType_) + roundingErrorOf(SampleType::f64)) * magnitude * scale_ +
        5 * roundingErrorOf(SampleType::f32) * (binning.bins + 1);
    layout_.doubt = static_cast<float>(doubt);
    return doubt < 0.45 && magnitude < 0x1p62 && scale_ < 0x1p62;
}

void BinRule::addTo(KernelArguments& arguments) const {
    arguments.add(layout_);
    arguments.add(starts_);
    addSample(arguments, realType_, origin_);
    addSample(arguments, realType_, scale_);
}

double sampleOfKey(SampleType type, std::uint64_t key) {
    const std::uint64_t sign = std::uint64_t{1} << (8 * bytesPerSample(type) - 1);
    if (!isFloat(type))
        return static_cast<double>(static_cast<std::int64_t>(lowestSample(type) < 0 ? key - sign : key));
    const std::uint64_t bits = (key & sign) != 0 ? key ^ sign : ~key;
    return type == SampleType::f32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                   : std::bit_cast<double>(bits);
}

}  // namespace reticle
