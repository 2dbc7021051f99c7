#include "ui/model/document.hpp"

#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"
#include "ui/model/wording.hpp"

namespace reticle {
namespace {

void renameReferences(Step& step, const std::string& from, const std::string& to) {
    if (step.input == from) step.input = to;
    for (const Parameter& parameter : operationNamed(step.operation).parameters) {
        const bool isReference =
            parameter.type == ParameterType::step || parameter.type == ParameterType::levelOrStep;
        Value& value = step.arguments.at(parameter.name);
        if (isReference && value == Value(from)) value = to;
    }
}

std::string unusedId(const Pipeline& pipeline, const std::string& stem) {
    std::string id = stem;
    for (int number = 2; std::ranges::count(pipeline, id, &Step::id) > 0; ++number) id = concat(stem, number);
    return id;
}

}  // namespace

class Document::Edit final : public QUndoCommand {
public:
    Edit(Document& document, State after, const QString& description)
        : QUndoCommand(description),
          document_(document),
          before_(document.state_),
          after_(std::move(after)),
          gesture_(document.gesture_) {}

    void undo() override { document_.restore(before_); }
    void redo() override { document_.restore(after_); }
    int id() const override { return gesture_ != 0 ? gesture_ : -1; }

    bool mergeWith(const QUndoCommand* later) override {
        after_ = static_cast<const Edit*>(later)->after_;
        setObsolete(after_.steps == before_.steps);
        return true;
    }

private:
    Document& document_;
    State before_;
    State after_;
    int gesture_;
};

Document::Document(std::shared_ptr<const ImageSource> source, QString title, QString path, Pipeline pipeline)
    : source_(std::move(source)),
      title_(std::move(title)),
      path_(std::move(path)),
      state_(stateFor(std::move(pipeline))),
      plan_(source_, state_.steps) {
    // The ends of a z-stack are usually empty.
    display_.slice = source_->info().shape.slices / 2;
}

Document::~Document() {
    // The stack announces that it is cleared, which is no change to this document.
    history_.blockSignals(true);
}

void Document::reportFailure(const StepError& failure) {
    if (static_cast<int>(failure.stepIndex) >= workingSteps()) return;
    failure_ = failure;
    emit changed(Aspect::steps);
}

const NodePtr& Document::resultOf(int index) const {
    index = std::min(index, workingSteps() - 1);
    return index == sourceIndex ? plan_.source() : plan_.result(index);
}

const NodePtr& Document::inputOf(int index) const {
    const bool isPlanned = index < static_cast<int>(plan_.plannedSteps()) && pipeline().at(index).enabled;
    return isPlanned ? plan_.result(index)->inputs.front() : resultOf(index - 1);
}

void Document::selectStep(int index) {
    if (std::exchange(state_.selected, index) != index) emit changed(Aspect::steps);
}

std::optional<int> Document::overlayStep() const {
    const auto key = std::ranges::find(state_.keys, overlayKey_);
    return key != state_.keys.end() ? std::optional<int>(key - state_.keys.begin()) : std::nullopt;
}

void Document::setOverlayStep(std::optional<int> index) {
    overlayKey_ = index ? std::optional(keyOf(*index)) : std::nullopt;
    emit changed(Aspect::steps);
}

void Document::insertStep(int index, Step step) {
    const QString description = tr("Add %1").arg(titleOf(step));
    State state = state_;
    state.steps.insert(state.steps.begin() + index, std::move(step));
    state.keys.insert(state.keys.begin() + index, ++lastKey_);
    state.selected = index;
    commit(std::move(state), description);
}

void Document::duplicateStep(int index) {
    Step copy = pipeline().at(index);
    copy.id.clear();
    insertStep(index + 1, std::move(copy));
}

void Document::removeStep(int index) {
    State state = state_;
    state.steps.erase(state.steps.begin() + index);
    state.keys.erase(state.keys.begin() + index);
    state.selected = std::min(index, stepCount() - 2);
    commit(std::move(state), tr("Remove %1").arg(titleOf(pipeline().at(index))));
}

void Document::moveStep(int from, int to) {
    State state = state_;
    for (state.selected = from; state.selected != to;) {
        const int here = std::exchange(state.selected, state.selected + (to > from ? 1 : -1));
        std::swap(state.steps.at(here), state.steps.at(state.selected));
        std::swap(state.keys.at(here), state.keys.at(state.selected));
    }
    commit(std::move(state), tr("Move %1").arg(titleOf(pipeline().at(from))));
}

void Document::changeStep(int index, Step step) {
    State state = state_;
    const std::string& oldId = pipeline().at(index).id;
    for (int later = index + 1; later < stepCount() && !oldId.empty() && !step.id.empty(); ++later) {
        renameReferences(state.steps[later], oldId, step.id);
    }
    state.steps[index] = std::move(step);
    state.selected = index;
    commit(std::move(state), tr("Change %1").arg(titleOf(pipeline()[index])));
}

void Document::connectStep(int index, const std::string& parameter, int earlier) {
    State state = state_;
    if (earlier != sourceIndex && state.steps.at(earlier).id.empty()) {
        state.steps[earlier].id = unusedId(state.steps, state.steps[earlier].operation);
    }
    setArgument(state.steps.at(index), parameter,
                earlier == sourceIndex ? sourceId : state.steps[earlier].id);
    state.selected = index;
    commit(std::move(state), tr("Change %1").arg(titleOf(pipeline()[index])));
}

void Document::replaceSteps(Pipeline pipeline, const QString& description) {
    commit(stateFor(std::move(pipeline)), description);
}

void Document::changeDisplay(const std::function<void(Display&)>& change) {
    change(display_);
    emit changed(Aspect::display);
}

void Document::setViewpoint(const Viewpoint& viewpoint) {
    viewpoint_ = viewpoint;
    emit changed(Aspect::viewpoint);
}

Document::State Document::stateFor(Pipeline pipeline) {
    State state{std::move(pipeline)};
    while (state.keys.size() < state.steps.size()) state.keys.push_back(++lastKey_);
    state.selected = static_cast<int>(state.steps.size()) - 1;
    return state;
}

void Document::commit(State state, const QString& description) {
    if (state.steps != state_.steps) history_.push(new Edit(*this, std::move(state), description));
}

void Document::restore(const State& state) {
    plan_ = Plan(source_, state.steps);
    state_ = state;
    failure_.reset();
    // The steps may now give its label to another object.
    display_.selectedObject.reset();
    emit changed(Aspect::steps);
}

}  // namespace reticle
