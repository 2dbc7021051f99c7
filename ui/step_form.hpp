#pragma once

#include <QScrollArea>

class QLabel;
class QVBoxLayout;

namespace reticle {

class LiveView;
class ParameterEditor;
struct Step;

/// The selected step's help, message and parameters, laid out from its operation's descriptor.
class StepForm : public QScrollArea {
    Q_OBJECT

public:
    explicit StepForm(LiveView& view);

private:
    void refresh();
    void rebuild();
    void addEditors(QVBoxLayout& layout, const Step& step);

    LiveView& view_;
    /// Of the step that the form was built for.
    std::optional<int> key_;
    QLabel* failure_ = nullptr;
    std::vector<ParameterEditor*> editors_;
};

}  // namespace reticle
