#include "ui/model/table_model.hpp"

#include <QPointer>
#include <numeric>

#include "io/table_file.hpp"
#include "ui/model/tasks.hpp"
#include "ui/model/wording.hpp"

namespace reticle {
namespace {

/// Equal values keep their order, and NaN comes last either way.
template <class T>
std::vector<std::uint32_t> sortedRows(const std::vector<T>& values, Qt::SortOrder direction) {
    std::vector<std::uint32_t> rows(values.size());
    std::iota(rows.begin(), rows.end(), 0);
    auto end = rows.end();
    if constexpr (std::is_floating_point_v<T>) {
        end = std::partition(rows.begin(), end, [&](std::uint32_t row) { return !std::isnan(values[row]); });
    }
    std::sort(end, rows.end());
    std::sort(rows.begin(), end, [&](std::uint32_t a, std::uint32_t b) {
        if (values[a] == values[b]) return a < b;
        return direction == Qt::AscendingOrder ? values[a] < values[b] : values[b] < values[a];
    });
    return rows;
}

QString cellText(std::int64_t value) {
    return QString::number(value);
}

QString cellText(double value) {
    return std::isnan(value) ? QString() : shortNumber(value, 6);
}

QString cellText(const std::string& value) {
    return QString::fromStdString(value);
}

}  // namespace

TableModel::TableModel(Tasks& tasks, QObject* parent) : QAbstractTableModel(parent), tasks_(tasks) {}

void TableModel::setTable(std::shared_ptr<const ResultTable> table) {
    beginResetModel();
    table_ = std::move(table);
    order_.reset();
    ++lastSorting_;
    endResetModel();
    if (const std::optional<int> column = table_ ? table_->columnNamed(sortedBy_) : std::nullopt)
        sort(*column, direction_);
}

int TableModel::shownRow(std::size_t tableRow) const {
    return static_cast<int>(order_ ? std::ranges::find(*order_, tableRow) - order_->begin() : tableRow);
}

void TableModel::exportRows(std::vector<Interval> shownRows,
                            const std::function<void(const QString&)>& receive) {
    std::ranges::sort(shownRows, {}, &Interval::begin);
    tasks_.run(tr("Copying the table"), [&tasks = tasks_, table = table_, order = order_, shownRows,
                                         receive](const Tasks::IsCancelled&) {
        std::string text = formatTableHeader(table->table(), '\t');
        for (const Interval rows : shownRows) {
            for (int shown = rows.begin; shown < rows.end; ++shown) {
                const std::size_t row = order ? (*order)[shown] : shown;
                appendTableRows(text, table->table(), row, row + 1, '\t');
            }
        }
        tasks.post([receive, copied = QString::fromStdString(text)] { receive(copied); });
    });
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return table_ && !parent.isValid() ? static_cast<int>(table_->rowCount()) : 0;
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return table_ && !parent.isValid() ? table_->columnCount() : 0;
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    if (role == Qt::TextAlignmentRole) return static_cast<int>(Qt::AlignVCenter | Qt::AlignRight);
    if (role != Qt::DisplayRole) return {};
    return std::visit([&](const auto& values) { return cellText(values[tableRow(index.row())]); },
                      table_->table().columns[index.column()].values);
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    if (role == Qt::DisplayRole) return table_->heading(section);
    if (role != Qt::ToolTipRole || !table_->isMeasurement(section)) return {};
    const auto [least, greatest] = table_->extent(section);
    return tr("Mean %1, from %2 to %3. Click to sort.")
        .arg(shortNumber(table_->mean(section)), shortNumber(least), shortNumber(greatest));
}

void TableModel::sort(int column, Qt::SortOrder order) {
    sortedBy_.clear();
    if (column < 0 || column >= columnCount()) return;
    sortedBy_ = table_->table().columns[column].name;
    direction_ = order;
    const auto apply = [model = QPointer(this), sorting = ++lastSorting_](std::shared_ptr<const Order> rows) {
        if (!model || sorting != model->lastSorting_) return;
        model->beginResetModel();
        model->order_ = std::move(rows);
        model->endResetModel();
    };
    tasks_.run(tr("Sorting"), [&tasks = tasks_, table = table_, column, order,
                               apply](const Tasks::IsCancelled&) {
        const auto rows =
            std::make_shared<Order>(std::visit([&](const auto& values) { return sortedRows(values, order); },
                                               table->table().columns[column].values));
        tasks.post([apply, rows] { apply(rows); });
    });
}

}  // namespace reticle
