#pragma once

#include <concepts>
#include <type_traits>

namespace reticle {

template <std::integral T>
constexpr T divideUp(T count, std::type_identity_t<T> divisor) {
    return (count + divisor - 1) / divisor;
}

/// Towards minus infinity, also for negative values.
template <std::integral T>
constexpr T roundDown(T value, std::type_identity_t<T> multiple) {
    return value - (value % multiple + multiple) % multiple;
}

template <std::integral T>
constexpr T roundUp(T value, std::type_identity_t<T> multiple) {
    return roundDown(value + multiple - 1, multiple);
}

}  // namespace reticle
