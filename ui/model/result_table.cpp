#include "ui/model/result_table.hpp"

#include <QObject>
#include <set>

#include "ui/model/wording.hpp"

namespace reticle {
namespace {

/// Of the columns that `measure` calibrates.
int dimensionsOf(const std::string& column) {
    static const std::set<std::string> lengths{"x", "y", "z", "perimeter", "feret", "major", "minor"};
    if (column == "volume") return 3;
    if (column == "area") return 2;
    return lengths.contains(column) || column.starts_with("box_") ? 1 : 0;
}

QString unitOf(const std::string& column, const Calibration& calibration) {
    constexpr std::array powers{"", "", "²", "³"};
    const int dimensions = dimensionsOf(column);
    return dimensions > 0 ? unitSymbol(calibration.unit) + powers.at(dimensions) : QString();
}

/// The area or volume, over all planes, that holds data.
double measureOf(const ImageInfo& info, int dimensions) {
    double measure = 0;
    for (int y = 0; y < info.shape.height; ++y) measure += info.validArea.span(y, info.shape.width).size();
    for (int axis = 0; axis < dimensions; ++axis) measure *= info.calibration.pixelSize.at(axis);
    return measure * static_cast<double>(info.region().planeCount());
}

}  // namespace

ResultTable::ResultTable(std::shared_ptr<const Table> table, NodePtr node)
    : table_(std::move(table)),
      node_(std::move(node)),
      label_(columnNamed("label")),
      channel_(columnNamed("channel")),
      slice_(columnNamed("slice")),
      frame_(columnNamed("frame")),
      x_(columnNamed("x")),
      y_(columnNamed("y")),
      z_(columnNamed("z")) {
    for (int column = 0; column < columnCount(); ++column) {
        double sum = 0;
        double count = 0;
        Range extent{Range().max, Range().min};
        for (const double value : numbers(column)) {
            if (!std::isfinite(value)) continue;
            sum += value;
            ++count;
            extent = {std::min(extent.min, value), std::max(extent.max, value)};
        }
        columns_.push_back({sum / count, count > 0 ? extent : Range{0, 0}});
    }
}

std::optional<int> ResultTable::columnNamed(std::string_view name) const {
    const auto column = std::ranges::find(table_->columns, name, &Column::name);
    return column != table_->columns.end() ? std::optional<int>(column - table_->columns.begin())
                                           : std::nullopt;
}

bool ResultTable::isNumeric(int column) const {
    return !std::holds_alternative<std::vector<std::string>>(table_->columns[column].values);
}

double ResultTable::number(std::size_t row, int column) const {
    const auto& values = table_->columns[column].values;
    if (const auto* whole = std::get_if<std::vector<std::int64_t>>(&values))
        return static_cast<double>((*whole)[row]);
    return isNumeric(column) ? std::get<std::vector<double>>(values)[row] : std::nan("");
}

std::vector<double> ResultTable::numbers(int column) const {
    const auto& values = table_->columns[column].values;
    if (const auto* whole = std::get_if<std::vector<std::int64_t>>(&values))
        return {whole->begin(), whole->end()};
    return isNumeric(column) ? std::get<std::vector<double>>(values) : std::vector<double>();
}

bool ResultTable::isMeasurement(int column) const {
    return isNumeric(column) && column != label_ && column != slice_ && column != frame_ &&
           column != channel_;
}

QString ResultTable::heading(int column) const {
    const std::string& name = table_->columns[column].name;
    const QString unit = listsObjects() ? unitOf(name, node_->info.calibration) : QString();
    return QString::fromStdString(name) + (unit.isEmpty() ? "" : " (" + unit + ')');
}

QString ResultTable::summary() const {
    const auto rows = static_cast<double>(rowCount());
    if (!listsObjects()) return rows == 1 ? QObject::tr("1 row") : QObject::tr("%1 rows").arg(rowCount());

    QStringList parts{rows == 1 ? QObject::tr("1 object") : QObject::tr("%1 objects").arg(rowCount())};
    const char* size = node_->info.kind == ImageKind::labels3d ? "volume" : "area";
    if (const std::optional<int> column = columnNamed(size); column && rows > 0) {
        const double fraction = mean(*column) * rows / measureOf(node_->info, dimensionsOf(size));
        parts << QObject::tr("mean %1 %2 %3")
                     .arg(size, shortNumber(mean(*column), 4), unitOf(size, node_->info.calibration))
              << QObject::tr("%1 fraction %2%").arg(size, shortNumber(100 * fraction, 3));
    }
    return parts.join("  ·  ");
}

ObjectId ResultTable::objectAt(std::size_t row) const {
    const auto index = [&](std::optional<int> column) {
        return column ? static_cast<int>(number(row, *column)) - 1 : 0;
    };
    const int slice =
        z_ ? static_cast<int>(std::lround(number(row, *z_) / node_->info.calibration.pixelSize[2]))
           : index(slice_);
    return {static_cast<std::int64_t>(number(row, *label_)), {index(channel_), slice, index(frame_)}};
}

std::optional<std::size_t> ResultTable::rowOf(const ObjectId& object) const {
    for (std::size_t row = 0; row < rowCount(); ++row) {
        if (number(row, *label_) == static_cast<double>(object.label) && appliesTo(row, object.plane))
            return row;
    }
    return std::nullopt;
}

bool ResultTable::appliesTo(std::size_t row, PlaneIndex plane) const {
    const auto matches = [&](std::optional<int> column, int index) {
        return !column || number(row, *column) == index + 1;
    };
    return matches(channel_, plane.channel) && matches(slice_, plane.slice) && matches(frame_, plane.frame);
}

std::optional<QPointF> ResultTable::centreOf(std::size_t row) const {
    if (!x_ || !y_) return std::nullopt;
    const auto& pixelSize = node_->info.calibration.pixelSize;
    return QPointF(number(row, *x_) / pixelSize[0] + 0.5, number(row, *y_) / pixelSize[1] + 0.5);
}

}  // namespace reticle
