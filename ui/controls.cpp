#include "ui/controls.hpp"

#include <QKeyEvent>
#include <QLabel>
#include <QMenu>
#include <QScrollArea>
#include <QStyle>
#include <QToolButton>

#include "compute/base/error.hpp"
#include "ui/theme.hpp"

namespace reticle {

void setRole(QWidget& widget, const char* role) {
    if (widget.property("role").toString() == role) return;
    widget.setProperty("role", role);
    if (widget.testAttribute(Qt::WA_WState_Polished)) widget.style()->polish(&widget);
    widget.update();
}

QLabel* makeLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    if (role != nullptr) label->setProperty("role", role);
    return label;
}

QLabel* makeParagraph(const QString& text, const char* role) {
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    // A long word, such as a path, must not widen its panel.
    QSizePolicy policy = label->sizePolicy();
    policy.setHorizontalPolicy(QSizePolicy::Ignored);
    label->setSizePolicy(policy);
    return label;
}

QToolButton* makeToggle(const QString& text, const QString& help) {
    auto* button = named(new QToolButton, text);
    button->setText(text);
    button->setToolTip(help);
    button->setCheckable(true);
    button->setProperty("role", "toggle");
    return button;
}

QToolButton* makeButton(QAction* action) {
    auto* button = named(new QToolButton, action->iconText());
    button->setDefaultAction(action);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QToolButton* makeLabelledButton(QAction* action) {
    QToolButton* button = makeButton(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QScrollArea* makeScrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    area->setWidget(content);
    return area;
}

QAction* addCommand(QMenu& menu, const Command& command, const std::function<void()>& run) {
    QAction* action = menu.addAction(command.text, &menu, run);
    action->setIconText(action->iconText().remove("…"));
    action->setShortcuts(QKeySequence::listFromString(command.keys));
    if (!command.icon.isEmpty()) action->setIcon(icon(command.icon));
    const QString key = action->shortcut().toString(QKeySequence::NativeText);
    action->setToolTip(key.isEmpty() ? command.help : command.help + " (" + key + ')');
    menu.setToolTipsVisible(true);
    return action;
}

Field::Field(const Handler& commit, const Handler& complain) {
    connect(this, &QLineEdit::editingFinished, this, [this, commit, complain] {
        if (!isModified()) return;
        setModified(false);
        try {
            commit(text());
        } catch (const UsageError& error) {
            complain(error.what());
        }
        showValue(value_);
    });
}

void Field::showValue(const QString& text) {
    value_ = text;
    if (isModified() || text == this->text()) return;
    setText(text);
    setCursorPosition(0);
}

bool Field::event(QEvent* event) {
    // Once its text has taken effect, undoing is the document's business.
    if (event->type() == QEvent::ShortcutOverride && !isModified()) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) return false;
    }
    return QLineEdit::event(event);
}

Slider::Slider() : QSlider(Qt::Horizontal) {
    setFocusPolicy(Qt::StrongFocus);
}

void Slider::showPosition(int position, int last) {
    const QSignalBlocker blocker(this);
    setMaximum(last);
    setValue(position);
}

void Slider::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) return event->ignore();
    emit dragStarted();
    const int handle = style()->pixelMetric(QStyle::PM_SliderLength, nullptr, this);
    const int x = event->position().toPoint().x() - handle / 2;
    if (std::abs(x - QStyle::sliderPositionFromValue(0, maximum(), value(), width() - handle)) > handle / 2) {
        setValue(QStyle::sliderValueFromPosition(0, maximum(), x, width() - handle));
    }
    QSlider::mousePressEvent(event);
}

void Slider::mouseReleaseEvent(QMouseEvent* event) {
    QSlider::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton) emit dragEnded();
}

// Scrolling a panel must not change the values that pass under the pointer.
void Slider::wheelEvent(QWheelEvent* event) {
    if (hasFocus()) return QSlider::wheelEvent(event);
    event->ignore();
}

ComboBox::ComboBox() {
    setFocusPolicy(Qt::StrongFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(6);
    setMaxVisibleItems(20);
}

void ComboBox::showItems(const QStringList& items, int current) {
    QStringList shown;
    for (int i = 0; i < count(); ++i) shown << itemText(i);
    if (shown != items) {
        clear();
        addItems(items);
    }
    setCurrentIndex(current);
}

void ComboBox::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

}  // namespace reticle
