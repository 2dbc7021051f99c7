#include "compute/base/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace reticle {

std::string formatNumber(double number) {
    std::array<char, 32> digits{};
    char* const first = digits.data();
    char* const last = first + digits.size();
    // The shortest form of 100000 is 1e+05, which nobody wants to read.
    const bool isPlainInteger = std::abs(number) < 1e15 && number == std::trunc(number);
    return {first, isPlainInteger ? std::to_chars(first, last, number, std::chars_format::fixed).ptr
                                  : std::to_chars(first, last, number).ptr};
}

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

std::string formatBytes(double bytes) {
    constexpr std::array units{"bytes", "kB", "MB", "GB", "TB"};
    std::size_t unit = 0;
    for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1000;
    return concat(std::round(bytes * 10) / 10, ' ', units[unit]);
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    for (std::size_t begin = 0; begin < text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
        if (end > begin) parts.emplace_back(text.substr(begin, end - begin));
        begin = end + 1;
    }
    return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data()) text += separator;
        text += part;
    }
    return text;
}

}  // namespace reticle
