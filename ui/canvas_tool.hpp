#pragma once

#include <QLineF>
#include <QString>
#include <functional>
#include <optional>

class QPainter;

namespace reticle {

class Viewport;

/// What the left mouse button does on the canvas instead of panning. Positions are the image's.
class CanvasTool {
public:
    virtual ~CanvasTool() = default;

    /// Shown on the canvas while the tool is in hand.
    virtual QString hint() const = 0;

    virtual void press(QPointF position) = 0;
    virtual void drag(QPointF position, Qt::KeyboardModifiers modifiers) = 0;
    virtual void release() = 0;
    virtual void paint(QPainter& painter, const Viewport& viewport) const = 0;
};

/// Draws a line; with Shift, a level or upright one.
class LineTool final : public CanvasTool {
public:
    LineTool(QString hint, std::function<void(const QLineF&)> onDrawn);

    QString hint() const override { return hint_; }
    void press(QPointF position) override { line_ = {position, position}; }
    void drag(QPointF position, Qt::KeyboardModifiers modifiers) override;
    void release() override;
    void paint(QPainter& painter, const Viewport& viewport) const override;

private:
    QString hint_;
    std::function<void(const QLineF&)> onDrawn_;
    QLineF line_;
};

}  // namespace reticle
