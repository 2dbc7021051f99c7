#include "ui/main_window.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QLabel>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QToolBar>
#include <QToolButton>
#include <QUndoGroup>

#include "ui/batch/batch_panel.hpp"
#include "ui/canvas.hpp"
#include "ui/controls.hpp"
#include "ui/document_page.hpp"
#include "ui/document_tabs.hpp"
#include "ui/file_commands.hpp"
#include "ui/message_bar.hpp"
#include "ui/model/workspace.hpp"
#include "ui/start_page.hpp"
#include "ui/status_bar.hpp"
#include "ui/theme.hpp"

namespace reticle {
namespace {

constexpr auto geometrySetting = "geometry";

QStringList localPaths(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) paths << url.toLocalFile();
    }
    return paths;
}

}  // namespace

MainWindow::MainWindow(Workspace& workspace)
    : workspace_(workspace),
      canvas_(new Canvas(workspace.view())),
      tabs_(new DocumentTabs(workspace)),
      messages_(new MessageBar),
      pages_(new QStackedWidget) {
    setAcceptDrops(true);
    setWindowIcon(icon("reticle"));
    files_ = new FileCommands(workspace_, *this, *canvas_, *menuBar()->addMenu(tr("&File")));
    QMenu& edit = *menuBar()->addMenu(tr("&Edit"));
    QMenu& steps = *menuBar()->addMenu(tr("&Steps"));
    QMenu& image = *menuBar()->addMenu(tr("&Image"));
    batches_ = new BatchPanel(workspace_, *this, *menuBar()->addMenu(tr("&Batch")));
    QMenu& view = *menuBar()->addMenu(tr("&View"));
    page_ = new DocumentPage(workspace_, canvas_, steps, image, view, files_->saveTableAction());
    addToolBarWith(addHistoryCommands(edit));
    setStatusBar(new StatusBar(workspace_, addStopCommand(edit)));
    addWindowCommands(view);

    pages_->addWidget(new StartPage(workspace_, files_->openAction()));
    pages_->addWidget(page_);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(tabs_);
    layout->addWidget(messages_);
    layout->addWidget(pages_, 1);

    connect(tabs_, &DocumentTabs::closeRequested, this,
            [this](Document* document) { files_->close(*document); });
    connect(&workspace_, &Workspace::documentsChanged, this, &MainWindow::showCurrentDocument);
    connect(&workspace_.tasks(), &Tasks::becameIdle, messages_, &MessageBar::endGroup);
    connect(&workspace_.tasks(), &Tasks::notified, this, [this](const Notice& notice) {
        if (notice.kind != Notice::Kind::success) return messages_->showNotice(notice);
        messages_->hide();
        statusBar()->showMessage(notice.text, 4000);
    });
    showCurrentDocument();
    if (!restoreGeometry(QSettings().value(geometrySetting).toByteArray())) {
        const QSize comfortable(1600, 1000);
        resize(screen()->availableSize().boundedTo(comfortable));
        // The frame and title bar need room too.
        if (screen()->availableSize().boundedTo(comfortable * 1.06) != comfortable * 1.06)
            setWindowState(Qt::WindowMaximized);
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!batches_->allowsClosing()) return event->ignore();
    for (const std::unique_ptr<Document>& document : workspace_.documents()) {
        if (!document->isModified()) continue;
        files_->close(*document, [this] { workspace_.tasks().post([this] { close(); }); });
        return event->ignore();
    }
    if (workspace_.isSaving()) {
        statusBar()->showMessage(tr("Closing once the file is saved"));
        connect(
            &workspace_, &Workspace::savingEnded, this,
            [this](bool isSaved) {
                if (isSaved) close();
            },
            Qt::SingleShotConnection);
        return event->ignore();
    }
    QSettings().setValue(geometrySetting, saveGeometry());
    page_->rememberLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (localPaths(*event->mimeData()).isEmpty()) return;
    // Accepting a move would tell the file manager to delete the files.
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
    batches_->openOrOffer(localPaths(*event->mimeData()));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

QList<QAction*> MainWindow::addHistoryCommands(QMenu& menu) {
    auto* histories = new QUndoGroup(this);
    QAction* undo = addCommand(menu, {tr("&Undo"), tr("Undo the last change of the steps"), "Ctrl+Z", "undo"},
                               [histories] { histories->undo(); });
    QAction* redo = addCommand(menu, {tr("&Redo"), tr("Redo"), "Ctrl+Shift+Z; Ctrl+Y", "redo"},
                               [histories] { histories->redo(); });
    const auto describe = [](QAction* action, const QString& text, const QString& change) {
        action->setText((text + ' ' + change).trimmed());
        action->setEnabled(!change.isEmpty());
    };
    connect(histories, &QUndoGroup::undoTextChanged, this,
            [=](const QString& change) { describe(undo, tr("&Undo"), change); });
    connect(histories, &QUndoGroup::redoTextChanged, this,
            [=](const QString& change) { describe(redo, tr("&Redo"), change); });
    undo->setEnabled(false);
    redo->setEnabled(false);
    workspace_.view().watch(Aspect::document, this, [this, histories] {
        QUndoStack* history = workspace_.current() != nullptr ? &workspace_.current()->history() : nullptr;
        if (history != nullptr) histories->addStack(history);
        histories->setActiveStack(history);
    });
    return {undo, redo};
}

QAction* MainWindow::addStopCommand(QMenu& menu) {
    menu.addSeparator();
    return addCommand(menu, {tr("&Stop"), tr("Stop computing or saving, or put the tool away"), "Esc"},
                      [this] {
                          if (canvas_->hasTool()) return canvas_->setTool(nullptr);
                          if (!workspace_.tasks().isIdle()) return workspace_.stop();
                          messages_->hide();
                      });
}

void MainWindow::addWindowCommands(QMenu& menu) {
    addCommand(menu, {tr("&Next Tab"), tr("Go to the next image"), "Ctrl+Tab; Ctrl+PgDown"},
               [this] { tabs_->step(1); });
    addCommand(menu, {tr("&Previous Tab"), tr("Go to the previous image"), "Ctrl+Shift+Backtab; Ctrl+PgUp"},
               [this] { tabs_->step(-1); });
    menu.addSeparator();
    QAction* light = addCommand(menu, {tr("&Light Theme"), tr("Switch between dark and light")},
                                [] { setLightTheme(!isLightTheme()); });
    light->setCheckable(true);
    light->setChecked(isLightTheme());

    addCommand(*menuBar()->addMenu(tr("&Help")), {tr("&About Reticle"), tr("The version")}, [this] {
        QMessageBox::about(this, tr("About Reticle"),
                           tr("Reticle %1\nInteractive image analysis on CUDA and OpenCL.\nBuilt with Qt %2.")
                               .arg(RETICLE_VERSION, qVersion()));
    });
}

void MainWindow::addToolBarWith(const QList<QAction*>& history) {
    QToolBar& bar = *addToolBar(tr("Tools"));
    bar.setMovable(false);
    bar.setIconSize({18, 18});
    bar.toggleViewAction()->setVisible(false);
    for (QAction* action : {files_->openAction(), files_->saveResultAction()})
        bar.addWidget(makeLabelledButton(action));
    bar.addSeparator();
    bar.addActions(history);
    bar.addSeparator();
    page_->addTools(bar);
    QLabel* label = makeLabel(tr("Compute on "), "muted");
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    label->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar.addWidget(label);
    bar.addWidget(makeDeviceChooser(workspace_.devices()));
}

void MainWindow::showCurrentDocument() {
    const Document* document = workspace_.current();
    const bool wasOnStartPage = pages_->currentWidget() != page_;
    pages_->setCurrentIndex(document != nullptr ? 1 : 0);
    if (document != nullptr && wasOnStartPage) canvas_->setFocus();
    // Qt takes [*] for the place of the modified mark, and two of them for the text itself.
    setWindowTitle(document != nullptr ? QString(document->title()).replace("[*]", "[*][*]") + "[*] – Reticle"
                                       : "Reticle[*]");
    setWindowModified(document != nullptr && document->isModified());
}

}  // namespace reticle
