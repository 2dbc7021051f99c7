#include "ui/batch/batch_panel.hpp"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QMainWindow>
#include <QMenu>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QTableView>

#include "ui/batch/batch_dialog.hpp"
#include "ui/batch/batch_queue.hpp"
#include "ui/controls.hpp"
#include "ui/model/workspace.hpp"

namespace reticle {

using State = BatchQueue::State;

BatchPanel::BatchPanel(Workspace& workspace, QMainWindow& window, QMenu& menu)
    : QDockWidget(tr("Batch"), &window),
      workspace_(workspace),
      window_(window),
      queue_(new BatchQueue(this)) {
    setObjectName("batch");
    setFeatures(DockWidgetClosable);
    setWidget(new QWidget);
    auto* layout = new QVBoxLayout(widget());
    layout->setContentsMargins(8, 2, 8, 4);
    layout->addLayout(makeControls());
    layout->addWidget(makeList());
    window.addDockWidget(Qt::BottomDockWidgetArea, this);
    hide();

    addCommand(menu,
               {tr("&Batch a Folder…"), tr("Run the steps on every image in a folder. You can also drop it"),
                "Ctrl+B"},
               [this] {
                   auto* dialog = new QFileDialog(&window_, tr("Batch a Folder"));
                   dialog->setAttribute(Qt::WA_DeleteOnClose);
                   dialog->setFileMode(QFileDialog::Directory);
                   connect(
                       dialog, &QFileDialog::fileSelected, this,
                       [this](const QString& path) { openOrOffer({path}); }, Qt::QueuedConnection);
                   dialog->open();
               });
    toggleViewAction()->setText(tr("Show &Queue"));
    toggleViewAction()->setEnabled(false);
    menu.addAction(toggleViewAction());
    connect(queue_, &BatchQueue::started, this, [this] {
        show();
        if (!toggleViewAction()->isEnabled())
            window_.resizeDocks({this}, {window_.height() / 5}, Qt::Vertical);
        toggleViewAction()->setEnabled(true);
    });
    connect(queue_, &BatchQueue::refused, this, [this](const QString& reason) {
        if (window_.findChild<BatchDialog*>() == nullptr)
            workspace_.tasks().notify({Notice::Kind::error, reason});
    });
}

void BatchPanel::openOrOffer(const QStringList& paths) {
    QStringList inputs = paths;
    inputs.removeIf(isStepsFile);
    if (inputs.size() < 2 && !QFileInfo(inputs.value(0)).isDir()) return workspace_.open(paths);
    (new BatchDialog(workspace_, *queue_, paths, &window_))->open();
}

bool BatchPanel::allowsClosing() {
    if (queue_->state() == State::idle || queue_->state() == State::cancelling) return true;
    auto* question =
        new QMessageBox(QMessageBox::Question, tr("Unfinished Batch"),
                        tr("The batch has not finished. Its results so far are kept, and a batch into "
                           "the same folder can go on from there."),
                        QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->button(QMessageBox::Discard)->setText(tr("Stop and Quit"));
    connect(question, &QMessageBox::finished, this, [this](int answer) {
        if (answer != QMessageBox::Discard) return;
        queue_->cancel();
        workspace_.tasks().post([this] { window_.close(); });
    });
    question->open();
    return false;
}

QLayout* BatchPanel::makeControls() {
    auto* row = new QHBoxLayout;
    auto* bar = named(new QProgressBar, tr("Batch progress"));
    bar->setTextVisible(false);
    bar->setFixedWidth(160);
    row->addWidget(bar);
    QLabel* status = named(makeParagraph(), tr("Batch status"));
    row->addWidget(status, 1);
    const auto addButton = [&](const QString& text, const QString& help, const std::function<void()>& run) {
        auto* button = named(new QPushButton(text), text);
        button->setToolTip(help);
        connect(button, &QPushButton::clicked, this, run);
        row->addWidget(button);
        return button;
    };
    QPushButton* pause = addButton(tr("Pause"), tr("Start no more files for now, or go on"),
                                   [this] { queue_->setPaused(queue_->state() == State::running); });
    QPushButton* cancel =
        addButton(tr("Cancel"), tr("Stop, and keep what is done"), [this] { queue_->cancel(); });
    QPushButton* retry = addButton(tr("Retry"), tr("Run the files that failed or were not reached"),
                                   [this] { queue_->retry(); });
    addButton(tr("Show Results"), tr("Open the folder of the results"), [this] {
        QDesktopServices::openUrl(QUrl::fromLocalFile(QFileInfo(queue_->spec().summary).path()));
    });

    connect(queue_, &BatchQueue::changed, this, [=, this] {
        const State state = queue_->state();
        bar->setMaximum(static_cast<int>(queue_->progress().total));
        bar->setValue(static_cast<int>(queue_->progress().ended));
        status->setText(queue_->statusText());
        pause->setText(state == State::paused ? tr("Continue") : tr("Pause"));
        pause->setAccessibleName(pause->text());
        pause->setEnabled(state == State::running || state == State::paused);
        cancel->setEnabled(pause->isEnabled());
        retry->setEnabled(queue_->canRetry());
    });
    return row;
}

QWidget* BatchPanel::makeList() {
    auto* list = named(new QTableView, tr("Batch files"));
    list->setModel(queue_);
    list->setSelectionBehavior(QAbstractItemView::SelectRows);
    list->setSelectionMode(QAbstractItemView::SingleSelection);
    list->setShowGrid(false);
    list->setWordWrap(false);
    list->setTabKeyNavigation(false);
    list->setTextElideMode(Qt::ElideMiddle);
    list->verticalHeader()->hide();
    list->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    QHeaderView& header = *list->horizontalHeader();
    header.setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header.setHighlightSections(false);
    header.setStretchLastSection(true);
    header.resizeSection(BatchQueue::fileColumn, 320);
    for (const auto signal : {&QTableView::clicked, &QTableView::activated})
        connect(list, signal, this, [this](const QModelIndex& index) { openRow(index.row()); });
    return list;
}

void BatchPanel::openRow(int row) {
    const QString path = QDir::cleanPath(QFileInfo(queue_->pathAt(row)).absoluteFilePath());
    const Pipeline& pipeline = queue_->spec().procedure.pipeline;
    for (const std::unique_ptr<Document>& document : workspace_.documents()) {
        if (document->path() == path && document->pipeline() == pipeline)
            return workspace_.setCurrent(document.get());
    }
    // A double click arrives before the file has opened.
    if (std::exchange(lastOpened_, path) == path && !workspace_.tasks().description().isEmpty()) return;
    workspace_.open({path}, pipeline);
}

}  // namespace reticle
