#include "tests/ui/window_driver.hpp"

#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QMimeData>
#include <QScrollArea>
#include <QSettings>
#include <QSignalSpy>
#include <QSlider>
#include <QStyle>
#include <QTabBar>
#include <QTest>

#include "ui/main_window.hpp"
#include "ui/model/workspace.hpp"
#include "ui/theme.hpp"

namespace reticle {
namespace {

[[noreturn]] void fail(const QString& message) {
    throw std::runtime_error(message.toStdString());
}

QString plain(QString text) {
    return text.remove('&').remove("…");
}

void scrollIntoView(QWidget& widget) {
    for (QWidget* parent = widget.parentWidget(); parent != nullptr; parent = parent->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(parent)) area->ensureWidgetVisible(&widget);
    }
}

// Events go to the window, which finds the widget under the pointer as it does for a real mouse.
void sendMouse(QTest::MouseAction action, QWidget& widget, QPoint position,
               Qt::KeyboardModifiers modifiers = {}) {
    QTest::mouseEvent(action, widget.window()->windowHandle(),
                      action == QTest::MouseMove ? Qt::NoButton : Qt::LeftButton, modifiers,
                      widget.mapTo(widget.window(), position));
}

}  // namespace

WindowDriver::WindowDriver(const QString& deviceId) {
    QSettings::setDefaultFormat(QSettings::IniFormat);
    // Qt's own file dialog names the native format.
    for (const QSettings::Format format : {QSettings::IniFormat, QSettings::NativeFormat}) {
        QSettings::setPath(format, QSettings::UserScope, settings_.path());
    }
    QApplication::setOrganizationName("reticle-test");
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    restart(deviceId);
}

WindowDriver::~WindowDriver() = default;

void WindowDriver::restart(const QString& deviceId) {
    window_.reset();
    workspace_.reset();
    applyTheme();
    workspace_ = std::make_unique<Workspace>(deviceId);
    window_ = std::make_unique<MainWindow>(*workspace_);
    window_->setWindowState(Qt::WindowNoState);
    window_->resize(1366, 768);
    window_->show();
    waitUntilIdle();
}

QWidget& WindowDriver::window() const {
    return *window_;
}

Document& WindowDriver::document() const {
    if (workspace_->current() == nullptr) fail("no image is open");
    return *workspace_->current();
}

void WindowDriver::waitUntilIdle() const {
    // A first run has kernels to compile.
    constexpr int patienceMilliseconds = 300'000;
    Tasks& tasks = workspace_->tasks();
    // Layouts settle over several rounds of events, and a resize starts more work.
    for (int quietRounds = 0; quietRounds < 4; ++quietRounds) {
        QApplication::processEvents();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (tasks.isIdle()) continue;
        if (!QSignalSpy(&tasks, &Tasks::becameIdle).wait(patienceMilliseconds)) fail("the window stays busy");
        quietRounds = 0;
    }
}

QWidget& WindowDriver::frontWindow() const {
    if (QWidget* popup = QApplication::activePopupWidget()) return *popup;
    QWidget& front =
        QApplication::activeModalWidget() != nullptr ? *QApplication::activeModalWidget() : *window_;
    // Without a window manager, nothing hands the focus back after a dialog.
    const auto hasFocus = [&] { return QApplication::focusWindow() == front.windowHandle(); };
    if (!hasFocus()) front.activateWindow();
    if (!QTest::qWaitFor(hasFocus)) fail("the window does not take the focus");
    return front;
}

QWidget* WindowDriver::findWidget(const QString& name, const QMetaObject& type) const {
    for (QWidget* widget : frontWindow().findChildren<QWidget*>()) {
        // A panel behind another's tab counts as visible, but lies outside the window.
        const bool isShown = widget->isVisible() && widget->mapTo(widget->window(), QPoint()).x() >= 0;
        if (widget->accessibleName() == name && isShown && type.cast(widget) != nullptr) return widget;
    }
    return nullptr;
}

QString WindowDriver::text(const QString& name) const {
    if (const auto* field = findIfShown<QLineEdit>(name)) return field->text();
    if (const auto* box = findIfShown<QComboBox>(name)) return box->currentText();
    const auto* label = findIfShown<QLabel>(name);
    return label != nullptr ? label->text() : QString();
}

void WindowDriver::click(const QString& name) const {
    auto& button = find<QAbstractButton>(name);
    scrollIntoView(button);
    // A check box reacts only on its box and text.
    click(button, {std::min(button.width() / 2, 10), button.height() / 2});
}

void WindowDriver::click(QWidget& widget, QPoint position, Qt::KeyboardModifiers modifiers) const {
    sendMouse(QTest::MouseClick, widget, position, modifiers);
    waitUntilIdle();
}

void WindowDriver::drag(QWidget& widget, QPoint from, QPoint to,
                        const std::function<void()>& afterMove) const {
    constexpr int moves = 6;
    sendMouse(QTest::MousePress, widget, from);
    for (int move = 1; move <= moves; ++move) {
        sendMouse(QTest::MouseMove, widget, from + (to - from) * move / moves);
        if (afterMove) afterMove();
    }
    sendMouse(QTest::MouseRelease, widget, to);
    waitUntilIdle();
}

void WindowDriver::hover(QWidget& widget, QPoint position) const {
    sendMouse(QTest::MouseMove, widget, position);
    waitUntilIdle();
}

void WindowDriver::scroll(QWidget& widget, QPoint position, int notches) const {
    QWheelEvent event(position, widget.mapToGlobal(position), {}, {0, 120 * notches}, {}, {},
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(&widget, &event);
    waitUntilIdle();
}

void WindowDriver::press(const QKeySequence& keys) const {
    QWidget& front = frontWindow();
    QTest::keySequence(front.focusWidget() != nullptr ? front.focusWidget() : &front, keys);
    waitUntilIdle();
}

void WindowDriver::sendText(QWidget& widget, const QString& text) const {
    QTest::keySequence(&widget, QKeySequence::SelectAll);
    QTest::keyClick(&widget, Qt::Key_Backspace);
    for (const QChar character : text)
        QTest::sendKeyEvent(QTest::Click, &widget, Qt::Key_unknown, character, {});
    QTest::keyClick(&widget, Qt::Key_Return);
    waitUntilIdle();
}

void WindowDriver::type(const QString& name, const QString& text) const {
    auto& field = find<QLineEdit>(name);
    scrollIntoView(field);
    click(field, field.rect().center());
    sendText(field, text);
}

void WindowDriver::choose(const QString& name, const QString& entry) const {
    auto& box = find<QComboBox>(name);
    const int row = box.findText(entry, Qt::MatchContains);
    if (row < 0) fail(name + " does not offer " + entry);
    box.setFocus();
    QTest::keyClick(&box, Qt::Key_F4);
    QTest::keyClick(box.view(), Qt::Key_Home);
    for (int above = 0; above < row; ++above) QTest::keyClick(box.view(), Qt::Key_Down);
    QTest::keyClick(box.view(), Qt::Key_Return);
    waitUntilIdle();
}

void WindowDriver::dragSlider(const QString& name, double share) const {
    auto& slider = find<QSlider>(name);
    scrollIntoView(slider);
    const int handle = slider.style()->pixelMetric(QStyle::PM_SliderLength, nullptr, &slider);
    const auto at = [&](double along) {
        return QPoint(handle / 2 + qRound(along * (slider.width() - handle)), slider.height() / 2);
    };
    drag(slider, at(1.0 * slider.value() / slider.maximum()), at(share));
}

void WindowDriver::showPanel(const QString& title) const {
    for (QTabBar* bar : window_->findChildren<QTabBar*>()) {
        for (int tab = 0; tab < bar->count(); ++tab) {
            if (bar->isVisible() && bar->tabText(tab) == title)
                return click(*bar, bar->tabRect(tab).center());
        }
    }
    fail("there is no tab " + title);
}

void WindowDriver::command(const QString& text) const {
    for (const QMenu* menu : window_->findChildren<QMenu*>()) {
        for (QAction* action : menu->actions()) {
            if (plain(action->text()) != text || !action->isEnabled()) continue;
            action->trigger();
            return waitUntilIdle();
        }
    }
    fail("no menu offers " + text);
}

void WindowDriver::answerFileDialog(const QString& path) const {
    auto* dialog = qobject_cast<QFileDialog*>(&frontWindow());
    if (dialog == nullptr)
        fail(QString("no file dialog is open, but a ") + frontWindow().metaObject()->className());
    auto& name = *dialog->findChild<QLineEdit*>("fileNameEdit");
    // Typing it would bring up the completer, which takes the keys for itself.
    name.setText(path);
    QTest::keyClick(&name, Qt::Key_Return);
    waitUntilIdle();
}

void WindowDriver::answer(const QString& text) const {
    for (QAbstractButton* button : frontWindow().findChildren<QAbstractButton*>()) {
        if (plain(button->text()) == text && button->isVisible())
            return click(*button, button->rect().center());
    }
    fail("no question has the answer " + text);
}

void WindowDriver::open(const QString& path) const {
    press(QKeySequence::Open);
    answerFileDialog(path);
}

void WindowDriver::drop(const QStringList& paths) const {
    QList<QUrl> urls;
    for (const QString& path : paths) urls << QUrl::fromLocalFile(path);
    QMimeData data;
    data.setUrls(urls);
    const QPoint middle = window_->rect().center();
    QDragEnterEvent enter(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window_->windowHandle(), &enter);
    QDropEvent drop(middle, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(window_->windowHandle(), &drop);
    waitUntilIdle();
}

void WindowDriver::addStep(const QString& words) const {
    click("Add step");
    const int before = document().stepCount();
    sendText(find("Search steps"), words);
    if (document().stepCount() == before) fail("the palette finds no step for " + words);
}

QRect WindowDriver::stepRow(int number) const {
    auto& list = find<QListView>("Steps");
    list.scrollTo(list.model()->index(number, 0));
    return list.visualRect(list.model()->index(number, 0));
}

QWidget& WindowDriver::stepList() const {
    return *find<QListView>("Steps").viewport();
}

void WindowDriver::selectStep(int number) const {
    click(stepList(), stepRow(number).center());
}

QWidget& WindowDriver::canvas() const {
    return find("Image");
}

QPoint WindowDriver::positionOf(QPoint pixel) const {
    const QPointF position = workspace_->view().viewport().toCanvas(QPointF(pixel) + QPointF(0.5, 0.5));
    return {qFloor(position.x()), qFloor(position.y())};
}

QColor WindowDriver::colorAt(QPoint pixel) const {
    return canvas().grab({positionOf(pixel), QSize(1, 1)}).toImage().pixelColor(0, 0);
}

}  // namespace reticle
