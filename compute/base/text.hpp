#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace reticle {

/// The shortest text that reads back exactly, with a decimal point in every locale.
std::string formatNumber(double number);
std::optional<double> parseNumber(std::string_view text);

/// Such as "1.5 GB".
std::string formatBytes(double bytes);

std::vector<std::string> split(std::string_view text, std::string_view separators);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// Joins texts and numbers, as in concat("radius ", 3, " is too large").
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    const auto append = [&text]<class Part>(const Part& part) {
        if constexpr (std::is_floating_point_v<Part>) {
            text += formatNumber(static_cast<double>(part));
        } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
            text += std::to_string(part);
        } else {
            text += part;
        }
    };
    (append(parts), ...);
    return text;
}

}  // namespace reticle
