#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace reticle {

/// A structuring element. Cells are 0 or 1, stored row by row; no cells means none was given.
struct Mask {
    int width = 0;
    int height = 0;
    int depth = 0;
    std::vector<std::uint8_t> cells;

    bool at(int x, int y, int z = 0) const { return cells[(z * height + y) * width + x] != 0; }
    bool operator==(const Mask&) const = default;
};

/// Reads "010/111/010", with "|" between slices; also "010,111,010", "0,1,0;1,1,1" and "[[0,1],[1,1]]".
/// Nothing if the rows or slices differ in size, or no cell is set.
std::optional<Mask> parseMask(std::string_view text);

std::string formatMask(const Mask& mask);

}  // namespace reticle
