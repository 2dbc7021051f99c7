#include "ui/table_plot.hpp"

#include <QBoxLayout>
#include <QLabel>

#include "ui/controls.hpp"
#include "ui/model/result_table.hpp"
#include "ui/plot.hpp"

namespace reticle {
namespace {

Range withMargin(Range range) {
    const double margin =
        range.max > range.min ? (range.max - range.min) / 25 : std::max(std::abs(range.max) / 25, 1.0);
    return {range.min - margin, range.max + margin};
}

}  // namespace

TablePlot::TablePlot()
    : x_(named(new ComboBox, tr("Horizontal axis"))),
      y_(named(new ComboBox, tr("Vertical axis"))),
      plot_(named(new Plot, tr("Plot"))) {
    auto* choices = new QHBoxLayout;
    choices->addWidget(y_, 1);
    choices->addWidget(makeLabel(tr("by"), "muted"));
    choices->addWidget(x_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 0, 4, 0);
    layout->setSpacing(3);
    layout->addLayout(choices);
    layout->addWidget(plot_, 1);
    for (ComboBox* box : {x_, y_}) {
        box->setToolTip(box->accessibleName());
        connect(box, &QComboBox::activated, this, &TablePlot::replot);
    }
}

void TablePlot::setTable(std::shared_ptr<const ResultTable> table) {
    table_ = std::move(table);
    highlighted_.reset();
    columns_.clear();
    QStringList headings;
    for (int column = 0; table_ && column < table_->columnCount(); ++column) {
        if (!table_->isMeasurement(column)) continue;
        columns_.push_back(column);
        headings << table_->heading(column);
    }
    if (!headings.isEmpty()) {
        const QStringList yHeadings = QStringList(tr("Count")) + headings;
        int x = static_cast<int>(headings.indexOf(x_->currentText()));
        int y = static_cast<int>(yHeadings.indexOf(y_->currentText()));
        if (x < 0 || y < 0) {
            // Objects are counted by size. Other tables, such as a histogram or a profile, are curves.
            const qsizetype counts = headings.indexOf("count");
            x = 0;
            y = table_->listsObjects() ? 0 : static_cast<int>(counts > 0 ? counts + 1 : headings.size());
        }
        x_->showItems(headings, x);
        y_->showItems(yHeadings, y);
    }
    replot();
}

void TablePlot::setHighlightedRow(std::optional<std::size_t> row) {
    highlighted_ = row;
    if (!row || columns_.empty()) return plot_->setHighlight(std::nullopt);
    const int y = y_->currentIndex() - 1;
    plot_->setHighlight(QPointF(table_->number(*row, columns_[x_->currentIndex()]),
                                y < 0 ? 0 : table_->number(*row, columns_[y])));
}

void TablePlot::replot() {
    PlotData data;
    if (!columns_.empty()) {
        const int x = columns_[x_->currentIndex()];
        PlotSeries& series = data.series.emplace_back();
        if (y_->currentIndex() == 0) {
            series = histogramSeries(table_->numbers(x), table_->extent(x));
            data.x = series.bins;
            data.y.max = std::max(1.05 * *std::ranges::max_element(series.y), 1.0);
        } else {
            const int y = columns_[y_->currentIndex() - 1];
            series = {.x = table_->numbers(x), .y = table_->numbers(y)};
            const bool isCurve =
                !table_->listsObjects() && series.x.size() > 1 && std::ranges::is_sorted(series.x);
            series.style = isCurve ? PlotSeries::Style::line : PlotSeries::Style::points;
            data.x = withMargin(table_->extent(x));
            data.y = withMargin(table_->extent(y));
        }
        series.color = 0x3d8bfd;
    }
    plot_->setData(std::move(data));
    setHighlightedRow(highlighted_);
}

}  // namespace reticle
