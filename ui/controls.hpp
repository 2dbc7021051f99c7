#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <functional>

class QLabel;
class QMenu;
class QScrollArea;
class QToolButton;

// The small widgets that all panels are made of. Each has an accessible name, by which tests find it too.

namespace reticle {

/// Picks a look from theme.qss.
void setRole(QWidget& widget, const char* role);

/// Shows its text as it is, never as rich text.
QLabel* makeLabel(const QString& text = {}, const char* role = nullptr);
QLabel* makeParagraph(const QString& text = {}, const char* role = nullptr);

QToolButton* makeToggle(const QString& text, const QString& help);
QToolButton* makeButton(QAction* action);
/// Shows the text beside the icon.
QToolButton* makeLabelledButton(QAction* action);
QScrollArea* makeScrolling(QWidget* content);

template <class Widget>
Widget* named(Widget* widget, const QString& name) {
    widget->setAccessibleName(name);
    return widget;
}

/// Something that the user can do from a menu, a button or a key.
struct Command {
    QString text;
    QString help;
    /// Such as "L; Ctrl+K". Ctrl is the Command key on a Mac.
    QString keys;
    QString icon;
};

/// Its tooltip has the help and the key.
QAction* addCommand(QMenu& menu, const Command& command, const std::function<void()>& run);

/// A text that takes effect on Enter or when it loses the focus.
class Field : public QLineEdit {
public:
    using Handler = std::function<void(const QString&)>;

    /// `commit` may throw a UsageError, whose message then goes to `complain`.
    Field(const Handler& commit, const Handler& complain);

    /// Leaves alone what is being typed.
    void showValue(const QString& text);

protected:
    bool event(QEvent* event) override;

private:
    QString value_;
};

/// A slider that jumps to where it is pressed, and says when a drag starts before it moves.
class Slider : public QSlider {
    Q_OBJECT

public:
    Slider();

    /// Without a signal.
    void showPosition(int position, int last);

signals:
    void dragStarted();
    void dragEnded();

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
};

class ComboBox : public QComboBox {
public:
    ComboBox();

    /// Refills the list only if it has changed.
    void showItems(const QStringList& items, int current);

protected:
    void wheelEvent(QWheelEvent* event) override;
};

}  // namespace reticle
