#include "ui/file_commands.hpp"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPointer>
#include <QPushButton>
#include <QSettings>

#include "io/image_file.hpp"
#include "ui/canvas.hpp"
#include "ui/controls.hpp"
#include "ui/model/wording.hpp"
#include "ui/model/workspace.hpp"

namespace reticle {
namespace {

constexpr auto folderSetting = "folder";

QString suffixIn(const QString& filter) {
    return filter.section("*.", 1, 1).section(' ', 0, 0).remove(')');
}

}  // namespace

FileCommands::FileCommands(Workspace& workspace, QWidget& window, const Canvas& canvas, QMenu& menu)
    : QObject(&menu), workspace_(workspace), window_(window), canvas_(canvas) {
    addOpeningCommands(menu);
    menu.addSeparator();
    const qsizetype firstForDocument = menu.actions().size();
    addSavingCommands(menu);
    menu.addSeparator();
    addCommand(menu, {tr("&Close"), tr("Close this image"), "Ctrl+W"},
               [this] { close(*workspace_.current()); });
    workspace_.view().watch(Aspect::steps, this, [this, actions = menu.actions().mid(firstForDocument)] {
        for (QAction* action : actions) {
            action->setEnabled(workspace_.current() != nullptr &&
                               (action != saveTable_ || workspace_.view().scene().table));
        }
    });
    addCommand(menu, {tr("&Quit"), tr("Close all images and leave"), "Ctrl+Q"}, [this] { window_.close(); });
}

void FileCommands::addOpeningCommands(QMenu& menu) {
    open_ = addCommand(
        menu, {tr("&Open…"), tr("Open images. You can also drop them on the window"), "Ctrl+O", "open"},
        [this] {
            const QStringList suffixes = readableSuffixes();
            const QString patterns = "*." + suffixes.join(" *.");
            QFileDialog* dialog =
                makeDialog(tr("Open Images"),
                           {tr("Images (%1 %2)").arg(patterns, patterns.toUpper()), tr("All files (*)")});
            dialog->setOption(QFileDialog::HideNameFilterDetails);
            dialog->setFileMode(QFileDialog::ExistingFiles);
            connect(dialog, &QFileDialog::filesSelected, this,
                    [this](const QStringList& paths) { workspace_.open(paths); });
            dialog->open();
        });
    addCommand(menu,
               {tr("Open &Folder as Stack…"), tr("Open a folder's images as the slices of one stack"),
                "Ctrl+Shift+O"},
               [this] {
                   QFileDialog* dialog = makeDialog(tr("Open Folder as Stack"), {});
                   dialog->setFileMode(QFileDialog::Directory);
                   connect(dialog, &QFileDialog::fileSelected, this,
                           [this](const QString& path) { workspace_.open({path}); });
                   dialog->open();
               });
    QMenu* recent = menu.addMenu(tr("Open &Recent"));
    connect(&menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : workspace_.recentFiles()) {
            recent->addAction(QDir::toNativeSeparators(path).replace('&', "&&"), this,
                              [this, path] { workspace_.open({path}); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    addCommand(menu, {tr("Open Sa&mple"), tr("Open a generated image with a few steps")},
               [this] { workspace_.openSample(); });
}

void FileCommands::addSavingCommands(QMenu& menu) {
    saveResult_ = addCommand(
        menu, {tr("&Save Result…"), tr("Save the selected step's result at full depth"), "Ctrl+S", "save"},
        [this] { saveResult(); });
    saveTable_ =
        addCommand(menu, {tr("Save &Table…"), tr("Save the table as CSV"), "Ctrl+T", "save"}, [this] {
            askWhereToSave(tr("Save Table"), "-table",
                           {tr("Comma-separated values (*.csv)"), tr("Tab-separated values (*.tsv)")},
                           [this](const QString& path) { workspace_.saveTable(path); });
        });
    addCommand(menu,
               {tr("&Export View…"), tr("Save the picture as it is shown, with its overlays and scale bar"),
                "Ctrl+E"},
               [this] {
                   askWhereToSave(tr("Export View"), "-view",
                                  {tr("PNG (*.png)"), tr("TIFF (*.tif)"), tr("JPEG (*.jpg)")},
                                  [this](const QString& path) {
                                      if (workspace_.view().isPictureCurrent())
                                          return workspace_.savePicture(path, canvas_.snapshot());
                                      workspace_.tasks().notify(
                                          {Notice::Kind::error,
                                           tr("Nothing was saved: the picture has not been computed yet.")});
                                  });
               });
    menu.addSeparator();
    addCommand(menu,
               {tr("&Load Steps…"), tr("Take the steps of a pipeline file, or those that made a saved TIFF"),
                "Ctrl+L"},
               [this] {
                   QFileDialog* dialog =
                       makeDialog(tr("Load Steps"), {tr("Pipelines and results (*.json *.tif *.tiff)")});
                   dialog->setFileMode(QFileDialog::ExistingFile);
                   connect(dialog, &QFileDialog::fileSelected, &workspace_, &Workspace::loadSteps);
                   dialog->open();
               });
    addCommand(menu,
               {tr("Save Ste&ps…"), tr("Save the steps, to use on other images or with reticle run"),
                "Ctrl+Shift+S"},
               [this] { saveSteps({}); });
}

void FileCommands::close(Document& document, const std::function<void()>& then) {
    const auto finish = [this, then, closing = QPointer(&document)] {
        if (closing) workspace_.close(closing);
        if (then) then();
    };
    if (!document.isModified()) return finish();

    workspace_.setCurrent(&document);
    auto* question =
        new QMessageBox(QMessageBox::Question, tr("Unsaved Steps"), {},
                        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setTextFormat(Qt::PlainText);
    question->setText(tr("The steps of %1 have not been saved.").arg(document.title()));
    question->button(QMessageBox::Save)->setText(tr("Save Steps…"));
    question->button(QMessageBox::Discard)->setText(tr("Discard"));
    connect(question, &QMessageBox::finished, this, [this, finish, asked = QPointer(&document)](int answer) {
        if (answer == QMessageBox::Discard) finish();
        if (answer != QMessageBox::Save || !asked) return;
        workspace_.setCurrent(asked);
        // Steps that change while the file is written are asked about again.
        saveSteps([asked, finish] {
            if (asked && !asked->isModified()) finish();
        });
    });
    question->open();
}

QFileDialog* FileCommands::makeDialog(const QString& title, const QStringList& filters) {
    const Document* document = workspace_.current();
    const bool hasFolder = document != nullptr && !document->path().isEmpty();
    auto* dialog = new QFileDialog(
        &window_, title,
        hasFolder ? QFileInfo(document->path()).path() : QSettings().value(folderSetting).toString());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    connect(dialog, &QDialog::accepted, this,
            [dialog] { QSettings().setValue(folderSetting, dialog->directory().absolutePath()); });
    return dialog;
}

void FileCommands::askWhereToSave(const QString& title, const QString& ending, const QStringList& filters,
                                  const PathHandler& save) {
    QFileDialog* dialog = makeDialog(title, filters);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    // The dialog adds the suffix itself, so that it asks about the file that would really be replaced.
    dialog->setDefaultSuffix(suffixIn(filters.front()));
    dialog->selectFile(QFileInfo(workspace_.current()->title()).completeBaseName() + ending + '.' +
                       dialog->defaultSuffix());
    connect(dialog, &QFileDialog::filterSelected, dialog,
            [dialog](const QString& filter) { dialog->setDefaultSuffix(suffixIn(filter)); });
    connect(dialog, &QFileDialog::fileSelected, this,
            [this, save, document = QPointer(workspace_.current())](const QString& path) {
                if (!document) return;
                // Another file may have finished opening meanwhile.
                workspace_.setCurrent(document);
                save(path);
            });
    dialog->open();
}

void FileCommands::saveResult() {
    const Document& document = *workspace_.current();
    const int index = document.selectedStep();
    const QString title = index == Document::sourceIndex ? tr("Save the Source, Without Any Steps")
                                                         : tr("Save the Result of Step %1 of %2, %3")
                                                               .arg(index + 1)
                                                               .arg(document.stepCount())
                                                               .arg(titleOf(document.pipeline()[index]));
    askWhereToSave(title, "-result",
                   {tr("TIFF (*.tif *.tiff)"), tr("PNG (*.png)"), tr("JPEG (*.jpg *.jpeg)")},
                   [this](const QString& path) { workspace_.saveResult(path); });
}

void FileCommands::saveSteps(const std::function<void()>& then) {
    askWhereToSave(tr("Save Steps"), "-steps", {tr("Pipeline (*.json)")},
                   [this, then](const QString& path) { workspace_.saveSteps(path, then); });
}

}  // namespace reticle
