#pragma once

#include <QAbstractTableModel>

#include "ui/model/result_table.hpp"

namespace reticle {

class Tasks;

/// A result table in any order. Cells are formatted as they are shown, and sorting runs in the background.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    TableModel(Tasks& tasks, QObject* parent);

    const std::shared_ptr<const ResultTable>& table() const { return table_; }
    /// Keeps the sorting, if the new table has that column.
    void setTable(std::shared_ptr<const ResultTable> table);

    std::size_t tableRow(int shownRow) const { return order_ ? (*order_)[shownRow] : shownRow; }
    int shownRow(std::size_t tableRow) const;

    /// Gives `receive` the header and these rows in full precision, as a spreadsheet pastes them.
    void exportRows(std::vector<Interval> shownRows, const std::function<void(const QString&)>& receive);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    using Order = std::vector<std::uint32_t>;

    Tasks& tasks_;
    std::shared_ptr<const ResultTable> table_;
    /// Null for the table's own order.
    std::shared_ptr<const Order> order_;
    std::string sortedBy_;
    Qt::SortOrder direction_ = Qt::AscendingOrder;
    int lastSorting_ = 0;
};

}  // namespace reticle
