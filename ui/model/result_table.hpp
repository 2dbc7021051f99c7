#pragma once

#include <QPointF>
#include <QString>

#include "compute/pipeline/plan.hpp"
#include "compute/pipeline/table.hpp"
#include "ui/model/display.hpp"

namespace reticle {

/// A step's table, and how its rows relate to the objects of that step's image. Immutable.
class ResultTable {
public:
    /// Goes through all rows, so keep it off the GUI thread.
    ResultTable(std::shared_ptr<const Table> table, NodePtr node);

    const Table& table() const { return *table_; }
    const NodePtr& node() const { return node_; }
    std::size_t rowCount() const { return table_->rowCount(); }
    int columnCount() const { return static_cast<int>(table_->columns.size()); }

    std::optional<int> columnNamed(std::string_view name) const;
    bool isNumeric(int column) const;
    /// NaN for text.
    double number(std::size_t row, int column) const;
    std::vector<double> numbers(int column) const;
    /// These two leave out NaN.
    double mean(int column) const { return columns_[column].mean; }
    Range extent(int column) const { return columns_[column].extent; }
    /// Whether a column holds a measurement, rather than text or which object or plane a row is about.
    bool isMeasurement(int column) const;
    /// The column's name, with its unit where that is known.
    QString heading(int column) const;

    /// Such as "125 objects · mean area 34.2 µm² · area fraction 12.3%".
    QString summary() const;

    bool listsObjects() const { return label_ && isLabels(node_->info.kind); }
    // For tables that list objects.
    ObjectId objectAt(std::size_t row) const;
    std::optional<std::size_t> rowOf(const ObjectId& object) const;
    /// Whether the row's label means its object in this plane.
    bool appliesTo(std::size_t row, PlaneIndex plane) const;
    /// In pixels from the image's corner.
    std::optional<QPointF> centreOf(std::size_t row) const;

private:
    struct ColumnSummary {
        double mean = 0;
        Range extent;
    };

    std::shared_ptr<const Table> table_;
    NodePtr node_;
    std::vector<ColumnSummary> columns_;
    std::optional<int> label_, channel_, slice_, frame_, x_, y_, z_;
};

}  // namespace reticle
