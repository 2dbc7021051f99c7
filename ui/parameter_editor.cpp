#include "ui/parameter_editor.hpp"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/controls.hpp"
#include "ui/model/document.hpp"
#include "ui/model/gestures.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/slider_scale.hpp"
#include "ui/model/wording.hpp"

namespace reticle {
namespace {

class FlagEditor final : public ParameterEditor {
public:
    FlagEditor(LiveView& view, const Parameter& parameter)
        : ParameterEditor(view, parameter), box_(named(new QCheckBox(title()), title())) {
        box_->setTristate(parameter.acceptsAuto());
        grid().addWidget(box_, 0, 0, 1, 2);
        connect(box_, &QCheckBox::clicked, this, [this](bool isSet) {
            setValue(box_->checkState() == Qt::PartiallyChecked ? Value(Auto()) : Value(isSet));
        });
    }

    void refresh() override {
        const bool isAuto = value() == Value(Auto());
        box_->setCheckState(isAuto                   ? Qt::PartiallyChecked
                            : value() == Value(true) ? Qt::Checked
                                                     : Qt::Unchecked);
        box_->setText(isAuto ? tr("%1 (auto)").arg(title()) : title());
    }

private:
    QCheckBox* box_;
};

class ChoiceEditor final : public ParameterEditor {
public:
    ChoiceEditor(LiveView& view, const Parameter& parameter)
        : ParameterEditor(view, parameter), box_(named(new ComboBox, title())) {
        if (parameter.acceptsAuto()) box_->addItem("auto");
        for (const std::string& choice : parameter.choices) box_->addItem(QString::fromStdString(choice));
        addTitle(box_);
        grid().addWidget(box_, 0, 1);
        connect(box_, &QComboBox::textActivated, this,
                [this](const QString& text) { setValue(typedValue(this->parameter(), text)); });
    }

    void refresh() override {
        box_->setCurrentText(QString::fromStdString(formatValue(parameter(), value())));
    }

private:
    ComboBox* box_;
};

class TextEditor final : public ParameterEditor {
public:
    TextEditor(LiveView& view, const Parameter& parameter)
        : ParameterEditor(view, parameter), field_(makeField()) {
        if (parameter.type == ParameterType::mask) field_->setPlaceholderText(tr("such as 010/111/010"));
        addTitle(field_);
        grid().addWidget(field_, 0, 1);
    }

    void refresh() override { field_->showValue(QString::fromStdString(formatValue(parameter(), value()))); }

private:
    Field* field_;
};

class NumberEditor final : public ParameterEditor {
public:
    NumberEditor(LiveView& view, const Parameter& parameter)
        : ParameterEditor(view, parameter),
          field_(makeField()),
          unit_(makeLabel({}, "muted")),
          automatic_(
              named(makeToggle(tr("Auto"), tr("Let the image decide")), tr("Automatic %1").arg(title()))),
          slider_(named(new Slider, title())) {
        auto* row = new QHBoxLayout;
        row->addWidget(field_, 1);
        row->addWidget(unit_);
        row->addWidget(automatic_);
        addTitle(field_);
        grid().addLayout(row, 0, 1);
        grid().addWidget(slider_, 1, 0, 1, 2);
        automatic_->setVisible(parameter.acceptsAuto());

        connect(slider_, &Slider::dragStarted, this, [this] { document().beginGesture(); });
        connect(slider_, &Slider::dragEnded, this, [this] { document().endGesture(); });
        connect(slider_, &Slider::valueChanged, this,
                [this](int position) { setValue(scale_->valueAt(position)); });
        connect(automatic_, &QToolButton::clicked, this, [this](bool isAuto) {
            const Range range = this->parameter().range;
            const double fixed = autoValue_.value_or(scale_ ? scale_->valueAt(slider_->value()) : 1);
            setValue(isAuto ? Value(Auto()) : Value(std::clamp(fixed, range.min, range.max)));
        });
    }

    void refresh() override {
        const Value current = value();
        const bool isAuto = std::holds_alternative<Auto>(current);
        const int index = document().selectedStep();
        // While a step is computed again, the last value holds the slider still.
        if (const StepReport* report = view().reportOf(index)) {
            const auto found = report->autoValues.find(parameter().name);
            autoValue_ = found != report->autoValues.end() ? std::optional(found->second) : std::nullopt;
        }
        automatic_->setChecked(isAuto);
        field_->setPlaceholderText(isAuto && autoValue_ ? shortNumber(*autoValue_)
                                   : isAuto             ? tr("auto")
                                                        : QString());
        field_->showValue(isAuto ? QString() : QString::fromStdString(formatValue(parameter(), current)));
        unit_->setText(std::holds_alternative<Quantity>(current) ? QString() : plainUnit());
        unit_->setVisible(!unit_->text().isEmpty());

        scale_ =
            SliderScale::of(parameter(), document().inputOf(index)->info.type, view().results().levelsExtent);
        slider_->setVisible(scale_ || parameter().type == ParameterType::level);
        slider_->setEnabled(scale_.has_value());
        const auto* number = std::get_if<double>(&current);

        // An upper limit that is left open rests at the top.
        const double open = parameter().name.starts_with("max") ? Range().max : Range().min;
        const double shown = number != nullptr ? *number : autoValue_.value_or(open);
        if (scale_) slider_->showPosition(scale_->positionOf(shown), scale_->lastPosition());
        setRole(*slider_, isAuto ? "muted" : "");
    }

private:
    QString plainUnit() const {
        const bool namesItsUnit = document().pipeline()[document().selectedStep()].arguments.contains("unit");
        if (parameter().type == ParameterType::length) return namesItsUnit ? "" : "px";
        return parameter().type == ParameterType::area ? "px²" : QString::fromStdString(parameter().unit);
    }

    Field* field_;
    QLabel* unit_;
    QToolButton* automatic_;
    Slider* slider_;
    std::optional<SliderScale> scale_;
    std::optional<double> autoValue_;
};

/// Offers the source and the earlier steps, after an entry for no step or for a number.
class StepEditor final : public ParameterEditor {
public:
    StepEditor(LiveView& view, const Parameter& parameter)
        : ParameterEditor(view, parameter), box_(named(new ComboBox, title())), number_(makeField()) {
        addTitle(box_);
        grid().addWidget(box_, 0, 1);
        grid().addWidget(number_, 1, 1);
        connect(box_, &QComboBox::activated, this, [this](int entry) {
            if (entry == 0)
                return setValue(takesNumber() ? this->parameter().defaultValue : Value(std::string()));
            document().connectStep(document().selectedStep(), this->parameter().name, entry - firstStepEntry);
        });
    }

    void refresh() override {
        const Value current = value();
        const auto* id = std::get_if<std::string>(&current);
        QStringList entries{takesNumber()                 ? tr("A number")
                            : parameter().name == "input" ? tr("The step before")
                                                          : tr("None"),
                            tr("Source")};
        int chosen = id == nullptr || id->empty() ? 0 : *id == sourceId ? 1 : -1;
        for (int index = 0; index < document().selectedStep(); ++index) {
            const Step& step = document().pipeline()[index];
            entries << QString("%1. %2").arg(index + 1).arg(titleOf(step));
            if (chosen < 0 && step.id == *id) chosen = index + firstStepEntry;
        }
        box_->showItems(entries, chosen);
        number_->setVisible(id == nullptr);
        number_->showValue(QString::fromStdString(formatValue(parameter(), current)));
    }

private:
    static constexpr int firstStepEntry = 2;

    bool takesNumber() const { return parameter().type == ParameterType::levelOrStep; }

    ComboBox* box_;
    Field* number_;
};

}  // namespace

ParameterEditor* ParameterEditor::create(LiveView& view, const Parameter& parameter) {
    switch (parameter.type) {
    case ParameterType::boolean:
        return new FlagEditor(view, parameter);
    case ParameterType::choice:
        return new ChoiceEditor(view, parameter);
    case ParameterType::text:
    case ParameterType::numbers:
    case ParameterType::mask:
        return new TextEditor(view, parameter);
    case ParameterType::step:
    case ParameterType::levelOrStep:
        return new StepEditor(view, parameter);
    default:
        return new NumberEditor(view, parameter);
    }
}

ParameterEditor::ParameterEditor(LiveView& view, Parameter parameter)
    : view_(view),
      parameter_(std::move(parameter)),
      grid_(new QGridLayout(this)),
      complaint_(makeParagraph({}, "error")) {
    setToolTip(asRichText(QString::fromStdString(parameter_.help)));
    grid_->setContentsMargins({});
    grid_->setVerticalSpacing(2);
    grid_->setColumnStretch(1, 1);
    grid_->setColumnMinimumWidth(0, fontMetrics().averageCharWidth() * 15);
    grid_->addWidget(complaint_, 2, 0, 1, 2);
    complaint_->hide();
}

Document& ParameterEditor::document() const {
    return *view_.document();
}

QString ParameterEditor::title() const {
    return asTitle(parameter_.name);
}

Value ParameterEditor::value() const {
    const Step& step = document().pipeline().at(document().selectedStep());
    if (parameter_.name == "id") return step.id;
    return parameter_.name == "input" ? step.input : step.arguments.at(parameter_.name);
}

void ParameterEditor::setValue(const Value& value) {
    const Step& before = document().pipeline().at(document().selectedStep());
    Step step = before;
    if (step.arguments.contains(parameter_.name)) {
        step.arguments[parameter_.name] = value;
    } else {
        setArgument(step, parameter_.name, std::get<std::string>(value));
    }
    complaint_->hide();
    document().changeStep(document().selectedStep(),
                          withConsequences(before, std::move(step), view_.autoValues()));
}

void ParameterEditor::addTitle(QWidget* buddy) {
    QLabel* label = makeLabel(title());
    label->setBuddy(buddy);
    grid_->addWidget(label, 0, 0);
}

Field* ParameterEditor::makeField() {
    const auto complain = [this](const QString& message) {
        complaint_->setText(message);
        complaint_->show();
    };
    return named(new Field([this](const QString& text) { setValue(typedValue(parameter_, text)); }, complain),
                 title());
}

}  // namespace reticle
