#pragma once

#include <QWidget>
#include <memory>
#include <optional>

namespace reticle {

class ComboBox;
class Plot;
class ResultTable;

/// Plots one column of a table as a histogram, or two against each other.
class TablePlot : public QWidget {
    Q_OBJECT

public:
    TablePlot();

    /// Keeps the chosen columns, if the new table has them.
    void setTable(std::shared_ptr<const ResultTable> table);
    void setHighlightedRow(std::optional<std::size_t> row);

private:
    void replot();

    std::shared_ptr<const ResultTable> table_;
    /// The table's column for each entry of `x_`. `y_` has the same entries, after one for a histogram.
    std::vector<int> columns_;
    std::optional<std::size_t> highlighted_;
    ComboBox* x_;
    ComboBox* y_;
    Plot* plot_;
};

}  // namespace reticle
