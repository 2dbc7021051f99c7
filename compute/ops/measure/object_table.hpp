#pragma once

#include "compute/ops/measure/geometry.hpp"
#include "compute/ops/measure/intensity.hpp"

namespace reticle {

/// The columns that `measure` was asked for, and how to fill them.
class ObjectTable {
public:
    /// `wanted` is "all", or names with commas between them. Throws a UsageError for one that is unknown.
    ObjectTable(std::string_view wanted, const ImageInfo& labels, const ImageInfo& intensities,
                bool isVolume);

    /// With its columns, and no rows.
    Table empty() const;

    void addRows(Table& table, const Objects& objects, const LazyImage& intensities) const;

private:
    class Batch;

    struct Entry {
        Column column;
        /// Asks for it together with its like, as "mean" does for "mean_c2".
        std::string family;
        std::function<void(Column&, Batch&)> append;
    };

    template <class Getter>
    void offer(std::string name, std::string family, const Getter& valueOf);
    void offerNames(const Shape& shape, bool isVolume);
    void offerIntensities(const ImageInfo& intensities);
    void offerShapes(bool isVolume);
    void keepOnly(std::string_view wanted, std::size_t alwaysKept);

    std::vector<Entry> entries_;
};

}  // namespace reticle
