#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace reticle {

struct Column {
    std::string name;
    std::variant<std::vector<std::int64_t>, std::vector<double>, std::vector<std::string>> values;
};

/// Columns of equal length.
struct Table {
    std::vector<Column> columns;

    std::size_t rowCount() const {
        if (columns.empty()) return 0;
        return std::visit([](const auto& values) { return values.size(); }, columns.front().values);
    }
};

}  // namespace reticle
