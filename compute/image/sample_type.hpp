#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace reticle {

enum class SampleType { u8, u16, i16, u32, i32, i64, f32, f64 };

inline constexpr std::array allSampleTypes{SampleType::u8,  SampleType::u16, SampleType::i16,
                                           SampleType::u32, SampleType::i32, SampleType::i64,
                                           SampleType::f32, SampleType::f64};

/// Calls `visitor` with a zero of the C++ type that holds such samples.
template <class Visitor>
constexpr decltype(auto) visitSampleType(SampleType type, Visitor&& visitor) {
    // NOLINTBEGIN(bugprone-branch-clone): the branches differ in their types
    switch (type) {
    case SampleType::u8:
        return visitor(std::uint8_t{});
    case SampleType::u16:
        return visitor(std::uint16_t{});
    case SampleType::i16:
        return visitor(std::int16_t{});
    case SampleType::u32:
        return visitor(std::uint32_t{});
    case SampleType::i32:
        return visitor(std::int32_t{});
    case SampleType::i64:
        return visitor(std::int64_t{});
    case SampleType::f32:
        return visitor(float{});
    case SampleType::f64:
        break;
    }
    // NOLINTEND(bugprone-branch-clone)
    return visitor(double{});
}

constexpr std::string_view nameOf(SampleType type) {
    constexpr std::array names{"u8", "u16", "i16", "u32", "i32", "i64", "f32", "f64"};
    return names[static_cast<std::size_t>(type)];
}

constexpr std::optional<SampleType> sampleTypeNamed(std::string_view name) {
    for (const SampleType type : allSampleTypes) {
        if (nameOf(type) == name) return type;
    }
    return std::nullopt;
}

constexpr int bytesPerSample(SampleType type) {
    return visitSampleType(type, [](auto sample) { return static_cast<int>(sizeof sample); });
}

constexpr bool isFloat(SampleType type) {
    return type == SampleType::f32 || type == SampleType::f64;
}

constexpr double lowestSample(SampleType type) {
    return visitSampleType(type,
                           []<class T>(T) { return static_cast<double>(std::numeric_limits<T>::lowest()); });
}

constexpr double highestSample(SampleType type) {
    return visitSampleType(type,
                           []<class T>(T) { return static_cast<double>(std::numeric_limits<T>::max()); });
}

/// Rounds half to even and saturates for integer types, as kernels do. NaN becomes 0.
template <class T>
T toSample(double value) {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::is_integer) {
        if (std::isnan(value)) return 0;
        if (value <= static_cast<double>(Limits::lowest())) return Limits::lowest();
        if (value >= static_cast<double>(Limits::max())) return Limits::max();
        value = std::nearbyint(value);
    }
    return static_cast<T>(value);
}

}  // namespace reticle
