#pragma once

#include <algorithm>
#include <stdexcept>

#include "compute/pipeline/table.hpp"

namespace reticle::test {

/// A column of numbers. Throws if there is none of that name.
inline std::vector<double> numbersIn(const Table& table, const std::string& name) {
    const auto column = std::ranges::find(table.columns, name, &Column::name);
    if (column == table.columns.end()) throw std::out_of_range("there is no column " + name);
    if (const auto* whole = std::get_if<std::vector<std::int64_t>>(&column->values))
        return {whole->begin(), whole->end()};
    return std::get<std::vector<double>>(column->values);
}

}  // namespace reticle::test
