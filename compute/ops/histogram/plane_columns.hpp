#pragma once

#include "compute/image/region.hpp"
#include "compute/pipeline/table.hpp"

namespace reticle {

/// The columns that say which part of an image each row describes, for `rowsEach` rows of each of `planes`:
/// `channel`, and if `perPlane` also `slice` and `frame` where the image has several.
inline std::vector<Column> planeColumns(const Shape& shape, bool perPlane,
                                        const std::vector<PlaneIndex>& planes, std::size_t rowsEach) {
    std::vector<Column> columns;
    const auto add = [&](const char* name, int PlaneIndex::* index) {
        std::vector<std::int64_t> numbers;
        for (const PlaneIndex& plane : planes) numbers.insert(numbers.end(), rowsEach, plane.*index + 1);
        columns.push_back({name, std::move(numbers)});
    };
    add("channel", &PlaneIndex::channel);
    if (perPlane && shape.slices > 1) add("slice", &PlaneIndex::slice);
    if (perPlane && shape.frames > 1) add("frame", &PlaneIndex::frame);
    return columns;
}

}  // namespace reticle
