#pragma once

#include <QColor>
#include <QImage>
#include <QTemporaryDir>
#include <QWidget>
#include <memory>
#include <stdexcept>

namespace reticle {

class Document;
class Workspace;

/// Uses a real window as a person would: with the mouse and keys, on controls that it finds by their
/// accessible names. Every action returns once the window has finished what it caused, and throws a
/// std::runtime_error if it cannot be done.
class WindowDriver {
public:
    /// The window's settings are kept apart from the user's, and start empty.
    explicit WindowDriver(const QString& deviceId = "auto");
    ~WindowDriver();

    /// Replaces the window by a new one with the same settings.
    void restart(const QString& deviceId = {});

    QWidget& window() const;
    Workspace& workspace() const { return *workspace_; }
    Document& document() const;

    void waitUntilIdle() const;

    /// Looks in the open dialog or pop-up, if there is one. Null unless it is visible.
    template <class Widget = QWidget>
    Widget* findIfShown(const QString& name) const {
        return static_cast<Widget*>(findWidget(name, Widget::staticMetaObject));
    }
    template <class Widget = QWidget>
    Widget& find(const QString& name) const {
        if (Widget* widget = findIfShown<Widget>(name)) return *widget;
        throw std::runtime_error("the window shows no control named " + name.toStdString());
    }
    /// Of a label, field or list of choices; empty for one that is not shown.
    QString text(const QString& name) const;

    void click(const QString& name) const;
    void click(QWidget& widget, QPoint position, Qt::KeyboardModifiers modifiers = {}) const;
    /// Calls `afterMove` at each point along the way.
    void drag(QWidget& widget, QPoint from, QPoint to, const std::function<void()>& afterMove = {}) const;
    void hover(QWidget& widget, QPoint position) const;
    void scroll(QWidget& widget, QPoint position, int notches) const;
    void press(const QKeySequence& keys) const;
    /// Replaces a field's text and presses Enter.
    void type(const QString& name, const QString& text) const;
    void choose(const QString& name, const QString& entry) const;
    /// To a share of the slider's length.
    void dragSlider(const QString& name, double share) const;
    void showPanel(const QString& title) const;

    /// A menu's command by its text, without the ellipsis.
    void command(const QString& text) const;
    void answerFileDialog(const QString& path) const;
    /// Presses the button with this text in a question.
    void answer(const QString& text) const;

    void open(const QString& path) const;
    void drop(const QStringList& paths) const;

    /// Searches the palette and takes the first match.
    void addStep(const QString& words) const;
    /// Steps count from 1, after the source.
    QRect stepRow(int number) const;
    QWidget& stepList() const;
    void selectStep(int number) const;

    QWidget& canvas() const;
    /// Of an image pixel's centre on the canvas.
    QPoint positionOf(QPoint pixel) const;
    /// What the canvas shows at an image pixel.
    QColor colorAt(QPoint pixel) const;

private:
    QWidget* findWidget(const QString& name, const QMetaObject& type) const;
    QWidget& frontWindow() const;
    void sendText(QWidget& widget, const QString& text) const;

    QTemporaryDir settings_;
    std::unique_ptr<Workspace> workspace_;
    std::unique_ptr<QWidget> window_;
};

}  // namespace reticle
