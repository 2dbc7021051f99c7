#pragma once

#include <QWidget>

#include "compute/pipeline/step.hpp"

class QGridLayout;
class QLabel;

namespace reticle {

class Document;
class Field;
class LiveView;

/// Edits one parameter of the selected step. A step's `id` and `input` count as parameters here.
class ParameterEditor : public QWidget {
    Q_OBJECT

public:
    /// The editor that suits the parameter's type.
    static ParameterEditor* create(LiveView& view, const Parameter& parameter);

    virtual void refresh() = 0;

protected:
    ParameterEditor(LiveView& view, Parameter parameter);

    const LiveView& view() const { return view_; }
    Document& document() const;
    const Parameter& parameter() const { return parameter_; }
    QString title() const;
    Value value() const;
    /// Throws a UsageError for an id that cannot be one.
    void setValue(const Value& value);

    /// Has a column for the title, and then one for the control.
    QGridLayout& grid() const { return *grid_; }
    void addTitle(QWidget* buddy);
    /// Takes what is typed as the value, or says below the editor why not.
    Field* makeField();

private:
    LiveView& view_;
    Parameter parameter_;
    QGridLayout* grid_;
    QLabel* complaint_;
};

}  // namespace reticle
