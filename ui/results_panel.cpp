#include "ui/results_panel.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QTableView>
#include <QToolButton>

#include "ui/controls.hpp"
#include "ui/model/document.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/table_model.hpp"
#include "ui/table_plot.hpp"
#include "ui/theme.hpp"

namespace reticle {

ResultsPanel::ResultsPanel(LiveView& view, Tasks& tasks, QAction* save)
    : view_(view),
      model_(new TableModel(tasks, this)),
      table_(named(new QTableView, tr("Results"))),
      plot_(new TablePlot),
      summary_(named(makeParagraph(), tr("Summary"))),
      copy_(new QAction(icon("duplicate"), tr("Copy"), this)) {
    setUpTable();
    copy_->setToolTip(tr("Copy the table for a spreadsheet, or only its selected rows if there are several"));
    copy_->setShortcut(QKeySequence::Copy);
    copy_->setShortcutContext(Qt::WidgetShortcut);
    connect(copy_, &QAction::triggered, this, &ResultsPanel::copy);
    table_->addActions({copy_, save});

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(8, 0, 4, 0);
    bar->addWidget(summary_, 1);
    for (QAction* action : {copy_, save}) bar->addWidget(makeLabelledButton(action));
    auto* halves = new QSplitter;
    halves->addWidget(table_);
    halves->addWidget(plot_);
    halves->setSizes({1100, 900});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(bar);
    layout->addWidget(halves, 1);

    view_.watch(Aspect::table, this, [this] { showTable(); });
    view_.watch(Aspect::table | Aspect::steps | Aspect::picture, this, [this] { showSummary(); });
    view_.watch(Aspect::display | Aspect::steps, this, [this] { showSelectedObject(); });
}

void ResultsPanel::setUpTable() {
    table_->setModel(model_);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->setAlternatingRowColors(true);
    table_->setShowGrid(false);
    table_->setWordWrap(false);
    table_->setTabKeyNavigation(false);
    table_->setContextMenuPolicy(Qt::ActionsContextMenu);
    table_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table_->verticalHeader()->hide();
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 4);
    QHeaderView* header = table_->horizontalHeader();
    header->setHighlightSections(false);
    header->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    header->setResizeContentsPrecision(20);
    header->setSortIndicator(-1, Qt::AscendingOrder);
    table_->setSortingEnabled(true);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &ResultsPanel::selectObject);
    connect(model_, &QAbstractItemModel::modelReset, this, &ResultsPanel::showSelectedObject);
}

void ResultsPanel::showTable() {
    const std::shared_ptr<const ResultTable>& table = view_.results().table;
    if (table == model_->table()) return;
    const bool hasSameColumns = table && model_->table() &&
                                std::ranges::equal(table->table().columns, model_->table()->table().columns,
                                                   {}, &Column::name, &Column::name);
    plot_->setTable(table);
    // A single row has nothing to plot.
    plot_->setVisible(table && (table->rowCount() > 1 || table->listsObjects()));
    if (!hasSameColumns) table_->sortByColumn(-1, Qt::AscendingOrder);
    model_->setTable(table);
    if (!hasSameColumns) table_->resizeColumnsToContents();
}

void ResultsPanel::showSummary() {
    const QString waiting = view_.results().isAbandoned ? tr("Not measured") : tr("Measuring…");
    summary_->setText(isCurrent() ? model_->table()->summary() : waiting);
    copy_->setEnabled(isCurrent());
}

void ResultsPanel::showSelectedObject() {
    const ResultTable* table = model_->table().get();
    if (view_.document() == nullptr || table == nullptr || !table->listsObjects()) return;
    const Scene& scene = view_.scene();
    const bool isLinked = isCurrent() && scene.selectedObject && scene.isMeasured(scene.layers.back());
    const std::optional<std::size_t> row = isLinked ? table->rowOf(*scene.selectedObject) : std::nullopt;
    plot_->setHighlightedRow(row);

    const QScopedValueRollback following(isFollowingDocument_, true);
    if (!row) return table_->selectionModel()->clear();
    const int shown = model_->shownRow(*row);
    if (shown == table_->currentIndex().row()) return;
    const QModelIndex index = model_->index(shown, std::max(table_->columnAt(0), 0));
    table_->selectionModel()->setCurrentIndex(
        index, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    table_->scrollTo(index);
}

void ResultsPanel::selectObject(const QModelIndex& index) {
    if (isFollowingDocument_ || !index.isValid() || !isCurrent()) return;
    const std::shared_ptr<const ResultTable> table = model_->table();
    const std::size_t row = model_->tableRow(index.row());
    plot_->setHighlightedRow(row);
    if (!table->listsObjects()) return;

    Document& document = *view_.document();
    const ObjectId object = table->objectAt(row);
    document.changeDisplay([&](Display& display) {
        display.selectedObject = object;
        display.slice = object.plane.slice;
        display.frame = object.plane.frame;
    });
    if (!view_.scene().isMeasured(view_.scene().layers.back()))
        document.selectStep(static_cast<int>(table->node()->stepIndex));
    const Viewport viewport = view_.viewport();
    const std::optional<QPointF> centre = table->centreOf(row);
    if (centre && !viewport.toCanvas(viewport.grid()).contains(viewport.toCanvas(*centre))) {
        document.setViewpoint(viewport.centredOn(*centre));
    }
}

void ResultsPanel::copy() {
    std::vector<Interval> rows;
    for (const QItemSelectionRange& range : table_->selectionModel()->selection())
        rows.push_back({range.top(), range.bottom() + 1});
    // A single selected row is an object that was looked at, not a choice of what to copy.
    if (rows.empty() || (rows.size() == 1 && rows.front().size() == 1)) rows = {{0, model_->rowCount()}};
    model_->exportRows(std::move(rows),
                       [](const QString& text) { QGuiApplication::clipboard()->setText(text); });
}

bool ResultsPanel::isCurrent() const {
    return view_.document() != nullptr && model_->table() && view_.scene().table &&
           view_.scene().table->key == model_->table()->node()->key;
}

}  // namespace reticle
