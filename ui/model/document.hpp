#pragma once

#include <QObject>
#include <QUndoStack>

#include "compute/pipeline/plan.hpp"
#include "ui/model/aspects.hpp"
#include "ui/model/display.hpp"
#include "ui/model/viewport.hpp"

namespace reticle {

/// An open image, its steps and how it is looked at. Only the steps are undone and saved.
///
/// Steps are addressed by their index in the pipeline, and the image itself by sourceIndex.
class Document : public QObject {
    Q_OBJECT

public:
    static constexpr int sourceIndex = -1;

    /// `path` is empty for a generated image.
    Document(std::shared_ptr<const ImageSource> source, QString title, QString path, Pipeline pipeline = {});
    ~Document() override;

    const ImageSource& source() const { return *source_; }
    const QString& title() const { return title_; }
    const QString& path() const { return path_; }
    QUndoStack& history() { return history_; }
    bool isModified() const { return !history_.isClean(); }

    const Pipeline& pipeline() const { return state_.steps; }
    int stepCount() const { return static_cast<int>(state_.steps.size()); }
    /// Stays with a step while it is edited and moved.
    int keyOf(int index) const { return index == sourceIndex ? 0 : state_.keys.at(index); }

    /// The first step that cannot be planned or has failed to compute.
    const std::optional<StepError>& error() const { return failure_ ? failure_ : plan_.error(); }
    /// Holds until the steps change.
    void reportFailure(const StepError& failure);
    /// The number of steps before the first with an error.
    int workingSteps() const { return error() ? static_cast<int>(error()->stepIndex) : stepCount(); }

    /// From a step with an error on, the last result there is.
    const NodePtr& resultOf(int index) const;
    const NodePtr& inputOf(int index) const;

    int selectedStep() const { return state_.selected; }
    void selectStep(int index);

    /// The step whose result stays on top of the picture, whichever is selected.
    std::optional<int> overlayStep() const;
    void setOverlayStep(std::optional<int> index);

    // Each of these is one entry in the history, and selects the step that it changed.
    void insertStep(int index, Step step);
    void addStep(Step step) { insertStep(selectedStep() + 1, std::move(step)); }
    void duplicateStep(int index);
    void removeStep(int index);
    void moveStep(int from, int to);
    /// A change of id is carried into the steps that refer to it.
    void changeStep(int index, Step step);
    /// Points a step's `input`, or one of its parameters, at an earlier step, which gets an id if need be.
    void connectStep(int index, const std::string& parameter, int earlier);
    void replaceSteps(Pipeline pipeline, const QString& description);

    /// The changes between these two, such as those of one drag, are undone together.
    void beginGesture() { gesture_ = ++lastGesture_; }
    void endGesture() { gesture_ = 0; }

    const Display& display() const { return display_; }
    void changeDisplay(const std::function<void(Display&)>& change);

    const Viewpoint& viewpoint() const { return viewpoint_; }
    void setViewpoint(const Viewpoint& viewpoint);

signals:
    void changed(reticle::Aspects aspects);

private:
    struct State {
        Pipeline steps;
        std::vector<int> keys;
        int selected = sourceIndex;
    };
    class Edit;

    State stateFor(Pipeline pipeline);
    void commit(State state, const QString& description);
    void restore(const State& state);

    std::shared_ptr<const ImageSource> source_;
    QString title_;
    QString path_;
    int lastKey_ = 0;
    State state_;
    Plan plan_;
    std::optional<StepError> failure_;
    std::optional<int> overlayKey_;
    int gesture_ = 0;
    int lastGesture_ = 0;
    Display display_;
    Viewpoint viewpoint_;
    QUndoStack history_;
};

}  // namespace reticle
