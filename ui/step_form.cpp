#include "ui/step_form.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "compute/ops/registry.hpp"
#include "ui/controls.hpp"
#include "ui/model/document.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/wording.hpp"
#include "ui/parameter_editor.hpp"

namespace reticle {
namespace {

std::vector<Parameter> parametersOf(const Step& step) {
    std::vector<Parameter> parameters = operationNamed(step.operation).parameters;
    parameters.push_back({.name = "input",
                          .type = ParameterType::step,
                          .defaultValue = std::string(),
                          .help = StepForm::tr("The image that this step works on.").toStdString(),
                          .advanced = true});
    parameters.push_back(
        {.name = "id",
         .type = ParameterType::text,
         .defaultValue = std::string(),
         .help = StepForm::tr("The name by which later steps and scripts refer to this one.").toStdString(),
         .advanced = true});
    return parameters;
}

/// Whether the parameter's name is about a dimension that the image does not have.
bool isIdle(const std::string& name, const ImageInfo& input) {
    if (name == "channel") return input.shape.channels == 1;
    if (name.ends_with("_frame")) return input.shape.frames == 1;
    return (name.ends_with("_z") || name.ends_with("_slice") || name == "volume") && input.shape.slices == 1;
}

/// A setting that is in force is never out of sight.
bool startsHidden(const Parameter& parameter, const Step& step, const ImageInfo& input) {
    const auto argument = step.arguments.find(parameter.name);
    if (argument == step.arguments.end()) return parameter.name == "id" || step.input.empty();
    return (parameter.advanced || isIdle(parameter.name, input)) &&
           argument->second == parameter.defaultValue;
}

}  // namespace

StepForm::StepForm(LiveView& view) : view_(view) {
    setWidgetResizable(true);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view_.watch(Aspect::document, this, [this] { key_.reset(); });
    view_.watch(Aspect::steps | Aspect::reports | Aspect::histograms, this, [this] { refresh(); });
}

void StepForm::refresh() {
    const Document* document = view_.document();
    const int selected = document != nullptr ? document->selectedStep() : Document::sourceIndex;
    const int key = document != nullptr ? document->keyOf(selected) : 0;
    if (std::exchange(key_, key) != key) rebuild();

    for (ParameterEditor* editor : editors_) editor->refresh();
    const bool fails = document != nullptr && selected >= document->workingSteps();
    failure_->setVisible(fails);
    if (!fails) return;
    const StepError& error = *document->error();
    const bool isOwn = selected == document->workingSteps();
    failure_->setText(isOwn ? error.what() + error.causeOffset : tr("This waits for %1").arg(error.what()));
}

void StepForm::rebuild() {
    if (QWidget* old = widget()) {
        // What is half typed belongs to the step that was selected, not to the one that now is.
        for (QWidget* control : old->findChildren<QWidget*>()) control->blockSignals(true);
        // One of its controls may be what changed the document.
        takeWidget()->deleteLater();
    }
    editors_.clear();
    Document* document = view_.document();
    if (document != nullptr) document->endGesture();

    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins(10, 6, 10, 10);
    layout->setSpacing(7);
    const bool isStep = document != nullptr && document->selectedStep() != Document::sourceIndex;
    const Step* step = isStep ? &document->pipeline()[document->selectedStep()] : nullptr;
    layout->addWidget(makeLabel(isStep ? titleOf(*step) : tr("Source"), "heading"));
    layout->addWidget(
        makeParagraph(isStep ? QString::fromStdString(operationNamed(step->operation).help)
                             : tr("The image as it was opened. Add steps to filter it, find objects "
                                  "and measure them. Steps never change your file."),
                      "muted"));
    failure_ = named(makeParagraph({}, "error"), tr("Step error"));
    layout->addWidget(failure_);
    if (isStep) addEditors(*layout, *step);
    layout->addStretch();
    setWidget(content);
}

void StepForm::addEditors(QVBoxLayout& layout, const Step& step) {
    auto* more = named(new QToolButton, tr("More options"));
    more->setText(more->accessibleName());
    more->setCheckable(true);
    more->setArrowType(Qt::RightArrow);
    more->setIconSize({9, 9});
    more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    connect(more, &QToolButton::toggled, more,
            [more](bool isOpen) { more->setArrowType(isOpen ? Qt::DownArrow : Qt::RightArrow); });

    const int first = layout.count();
    layout.addWidget(more);
    const ImageInfo& input = view_.document()->inputOf(view_.document()->selectedStep())->info;
    int shown = 0;
    for (const Parameter& parameter : parametersOf(step)) {
        ParameterEditor* editor = editors_.emplace_back(ParameterEditor::create(view_, parameter));
        const bool isHidden = startsHidden(parameter, step, input);
        layout.insertWidget(isHidden ? layout.count() : first + shown++, editor);
        if (!isHidden) continue;
        editor->hide();
        connect(more, &QToolButton::toggled, editor, &QWidget::setVisible);
    }
}

}  // namespace reticle
