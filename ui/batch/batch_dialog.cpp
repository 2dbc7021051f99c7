#include "ui/batch/batch_dialog.hpp"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include "batch/record.hpp"
#include "io/pipeline_file.hpp"
#include "io/recipes.hpp"
#include "ui/batch/batch_queue.hpp"
#include "ui/controls.hpp"
#include "ui/model/wording.hpp"
#include "ui/model/workspace.hpp"

namespace reticle {
namespace {

/// One that does not exist yet: beside a folder, or among files.
QString suggestedFolder(const QStringList& inputs) {
    const QFileInfo first(QDir::cleanPath(inputs.front()));
    const bool isOneFolder = inputs.size() == 1 && first.isDir();
    const QDir place = QFileInfo(first.absolutePath()).isWritable() ? first.absoluteDir() : QDir::home();
    const QString stem = place.filePath(isOneFolder ? first.fileName() + "-results" : "results");
    QString folder = stem;
    for (int number = 2; QFileInfo::exists(folder); ++number) folder = stem + '-' + QString::number(number);
    return QDir::toNativeSeparators(folder);
}

QCheckBox* makeCheckBox(const QString& text, const QString& help, bool isChecked) {
    auto* box = named(new QCheckBox(text), text);
    box->setToolTip(help);
    box->setChecked(isChecked);
    return box;
}

}  // namespace

bool isStepsFile(const QString& path) {
    return path.endsWith(".json", Qt::CaseInsensitive);
}

BatchDialog::BatchDialog(Workspace& workspace, BatchQueue& queue, const QStringList& paths, QWidget* parent)
    : QDialog(parent),
      workspace_(workspace),
      queue_(queue),
      steps_(named(new ComboBox, tr("Steps to run"))),
      folder_(named(new QLineEdit, tr("Results folder"))),
      savesImages_(
          makeCheckBox(tr("Result images"), tr("The last step's result of each image, as TIFF"), true)),
      savesOverlays_(makeCheckBox(tr("Overlay pictures"),
                                  tr("A PNG of each result, with objects outlined, for checking"), false)),
      resumes_(makeCheckBox(tr("Update the earlier batch in this folder"),
                            tr("Keeps the results that still hold, and replaces the others"), false)),
      complaint_(named(makeParagraph({}, "error"), tr("Why the batch cannot run"))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Open or Batch"));
    setMinimumWidth(560);
    QStringList stepsFiles;
    for (const QString& path : paths) (isStepsFile(path) ? stepsFiles : inputs_) << path;
    const QFileInfo first(QDir::cleanPath(inputs_.front()));
    const bool isOneFolder = inputs_.size() == 1;

    auto* form = new QFormLayout(this);
    form->setContentsMargins(16, 16, 16, 16);
    form->setSpacing(10);
    form->addRow(makeParagraph(isOneFolder ? tr("Run steps on every image in %1?").arg(first.fileName())
                                           : tr("Run steps on these %1 items?").arg(inputs_.size()),
                               "heading"));
    addStepsRows(*form, stepsFiles);
    addOutputRows(*form);
    form->addRow(complaint_);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* open =
        buttons->addButton(isOneFolder ? tr("Open as Stack") : tr("Open"), QDialogButtonBox::ActionRole);
    QPushButton* run = buttons->addButton(tr("Run Batch"), QDialogButtonBox::AcceptRole);
    run->setProperty("role", "primary");
    form->addRow(buttons);
    run->setDefault(true);
    connect(open, &QPushButton::clicked, this, [this, paths] {
        workspace_.open(paths);
        accept();
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &BatchDialog::runBatch);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::rejected, &queue_, [&queue] {
        if (queue.state() == BatchQueue::State::preparing) queue.cancel();
    });
    connect(&queue_, &BatchQueue::started, this, &QDialog::accept);
    connect(&queue_, &BatchQueue::refused, this, &BatchDialog::complain);
}

void BatchDialog::addStepsRows(QFormLayout& form, const QStringList& stepsFiles) {
    QLabel* outline = makeParagraph({}, "muted");
    connect(steps_, &QComboBox::currentIndexChanged, outline, [this, outline](int index) {
        QStringList titles;
        for (const Step& step : pipelines_[index]) {
            if (step.enabled) titles << titleOf(step);
        }
        outline->setText(titles.join(" → "));
    });
    for (const QString& path : stepsFiles) {
        try {
            offerSteps(QFileInfo(path).fileName(), loadPipeline(path));
        } catch (const Error& error) {
            complain(error.what());
        }
    }
    if (const Document* document = workspace_.current(); document != nullptr && document->stepCount() > 0)
        offerSteps(tr("The steps of %1").arg(document->title()), document->pipeline());
    for (const Recipe& recipe : allRecipes())
        offerSteps(tr("Recipe: %1").arg(recipe.title.c_str()), recipe.pipeline);
    offerSteps(tr("None: only convert to TIFF"), {});
    form.addRow(tr("Steps"), steps_);
    form.addRow(QString(" "), outline);
}

void BatchDialog::addOutputRows(QFormLayout& form) {
    auto* choose = new QPushButton(tr("Choose…"));
    choose->setAutoDefault(false);
    connect(choose, &QPushButton::clicked, this, &BatchDialog::browse);
    auto* place = new QHBoxLayout;
    place->addWidget(folder_, 1);
    place->addWidget(choose);
    form.addRow(tr("Results in"), place);

    auto* outputs = new QVBoxLayout;
    for (QCheckBox* box : {savesImages_, savesOverlays_, resumes_}) outputs->addWidget(box);
    outputs->addWidget(
        makeParagraph(tr("The table, a summary and a record of the steps are always saved."), "muted"));
    form.addRow(tr("Save"), outputs);
    connect(folder_, &QLineEdit::textChanged, this, [this](const QString& folder) {
        resumes_->setChecked(false);
        resumes_->setVisible(holdsRecord(folder));
    });
    folder_->setText(suggestedFolder(inputs_));
}

void BatchDialog::offerSteps(const QString& title, const Pipeline& pipeline) {
    pipelines_.push_back(pipeline);
    steps_->addItem(title);
}

void BatchDialog::browse() {
    auto* dialog = new QFileDialog(this, tr("Results Folder"), QFileInfo(folder_->text()).path());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(dialog, &QFileDialog::fileSelected, folder_, &QLineEdit::setText);
    dialog->open();
}

void BatchDialog::runBatch() {
    if (queue_.state() == BatchQueue::State::preparing) return;
    if (queue_.state() != BatchQueue::State::idle)
        return complain(tr("Another batch is running. Wait for it, or cancel it."));
    QString typed = QDir::fromNativeSeparators(folder_->text().trimmed());
    if (typed.isEmpty()) return complain(tr("Choose a folder for the results."));
    if (typed.startsWith("~/")) typed.replace(0, 1, QDir::homePath());
    // A bare name means a folder beside the inputs, wherever the program was started.
    const QDir folder(QFileInfo(QDir::cleanPath(inputs_.front())).absoluteDir().absoluteFilePath(typed));

    BatchSpec spec{.inputs = inputs_,
                   .procedure = {pipelines_[steps_->currentIndex()]},
                   .summary = folder.filePath("summary.csv"),
                   .resume = resumes_->isChecked()};
    if (savesImages_->isChecked()) spec.imageFolder = folder.path();
    if (savesOverlays_->isChecked()) spec.overlayFolder = folder.path();
    if (spec.procedure.makesTable()) spec.table = folder.filePath("table.csv");
    if (const auto& device = workspace_.devices().current()) spec.device = device->id;
    complain({});
    queue_.start(spec);
}

void BatchDialog::complain(const QString& reason) {
    complaint_->setText(reason);
}

}  // namespace reticle
