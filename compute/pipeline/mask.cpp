#include "compute/pipeline/mask.hpp"

#include <algorithm>

#include "compute/base/text.hpp"

namespace reticle {
namespace {

void replaceAll(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
}

std::string inPlainForm(std::string text) {
    std::erase(text, ' ');
    replaceAll(text, "]],[[", "|");
    replaceAll(text, "],[", "/");
    replaceAll(text, ";", "/");
    std::erase_if(text, [](char c) { return c == '[' || c == ']'; });
    const bool commasPartRows =
        std::ranges::any_of(split(text, ",/|"), [](const std::string& part) { return part.size() > 1; });
    replaceAll(text, ",", commasPartRows ? "/" : "");
    return text;
}

}  // namespace

std::optional<Mask> parseMask(std::string_view text) {
    Mask mask;
    if (text.empty()) return mask;
    for (const std::string& slice : split(inPlainForm(std::string(text)), "|")) {
        const std::vector<std::string> rows = split(slice, "/");
        if (rows.empty()) return std::nullopt;
        if (mask.depth++ == 0) {
            mask.width = static_cast<int>(rows.front().size());
            mask.height = static_cast<int>(rows.size());
        }
        if (std::ssize(rows) != mask.height) return std::nullopt;
        for (const std::string& row : rows) {
            if (std::ssize(row) != mask.width || row.find_first_not_of("01") != std::string::npos)
                return std::nullopt;
            for (const char cell : row) mask.cells.push_back(cell == '1' ? 1 : 0);
        }
    }
    return std::ranges::count(mask.cells, 1) > 0 ? std::optional(mask) : std::nullopt;
}

std::string formatMask(const Mask& mask) {
    std::string text;
    for (std::size_t i = 0; i < mask.cells.size(); ++i) {
        if (i > 0 && i % mask.width == 0) text += i / mask.width % mask.height == 0 ? '|' : '/';
        text += mask.cells[i] != 0 ? '1' : '0';
    }
    return text;
}

}  // namespace reticle
