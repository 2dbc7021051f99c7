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
std::optional<T> lastUpTo(double end, bool includesEnd) {
    if constexpr (std::is_floating_point_v<T>) {
        const T last = std::isinf(end) ? static_cast<T>(end)
                                       : std::min(static_cast<T>(end), std::numeric_limits<T>::max());
        return includesEnd ? last : std::nextafter(last, std::numeric_limits<T>::lowest());
    } else {
        const std::optional<T> beyond = firstFrom<T>(includesEnd ? std::nextafter(end, infinity) : end);
        if (!beyond) return std::numeric_limits<T>::max();
        return *beyond == std::numeric_limits<T>::lowest() ? std::nullopt : std::optional<T>(*beyond - 1);
    }
}

template <class T>
T sampleIn(std::uint64_t bytes) {
    T sample{};
    std::memcpy(&sample, &bytes, sizeof(T));
    return sample;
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

SampleBounds SampleBounds::of(SampleType type, Range range, bool includesEnd) {
    return visitSampleType(type, [&]<class T>(T) {
        const std::optional<T> first = firstFrom<T>(range.min);
        const std::optional<T> last = lastUpTo<T>(range.max, includesEnd);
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
    : type_(type), realType_(realTypeFor(device, type)), layout_{firstKey, bins, shift} {}

BinRule::BinRule(Device& device, SampleType type, const Binning& binning)
    : BinRule(device, type, 0, 0, binning.bins) {
    const auto [min, max] = binning.range;
    if (hasBinForEachValue(type, binning)) {
        layout_.firstKey = static_cast<std::int64_t>(min);
        return;
    }
    visitSampleType(type, [&]<class T>(T) { tabulate<T>(device, binning); });

    // Whole samples would often lie on whole edges, and never do on the halves before them.
    const bool hasWholeEdges = !isFloat(type) && isWhole(min) && isWhole((max - min) / binning.bins);
    origin_ = hasWholeEdges ? min - 0.5 : min;
    scale_ = binning.bins / (max - min);

    // The sample, the origin and the edge are each rounded once, and the position four times.
    const double magnitude = std::max(std::abs(min), std::abs(max)) + (hasWholeEdges ? 1 : 0);
    const double doubt =
        (4 * roundingErrorOf(realType_) + 4 * roundingErrorOf(SampleType::f64)) * magnitude * scale_ +
        5 * roundingErrorOf(SampleType::f32) * (binning.bins + 1);
    const bool isTame = magnitude < 1e30 && scale_ < 1e30;
    method_ = isTame && doubt < 0.45 && bytesPerSample(type) > 1 ? Method::byEstimate : Method::bySearch;
    layout_.doubt = static_cast<float>(doubt);
}

template <class T>
void BinRule::tabulate(Device& device, const Binning& binning) {
    const Range finite{std::max(binning.range.min, lowestSample(type_)), binning.range.max};
    counted_ = SampleBounds::of(type_, finite, binning.includesEnd);
    const T highest = sampleIn<T>(counted_.highest);

    // An estimate may name the edge after the last one.
    std::vector<T> starts(binning.bins + 2, std::numeric_limits<T>::max());
    for (int bin = 0; bin < binning.bins; ++bin) {
        const std::optional<T> start = firstFrom<T>(binning.edge(bin));
        if (!start) break;
        starts[bin] = *start;
        if (*start <= highest) layout_.lastBin = bin;
    }
    starts_ = device.upload(starts);
}

void BinRule::addTo(KernelArguments& arguments) const {
    arguments.add(layout_);
    arguments.add(starts_);
    visitSampleType(type_, [&]<class T>(T) {
        arguments.add(sampleIn<T>(counted_.lowest));
        arguments.add(sampleIn<T>(counted_.highest));
    });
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
