#include "ui/canvas_tool.hpp"

#include <QPainter>

#include "ui/model/viewport.hpp"

namespace reticle {

LineTool::LineTool(QString hint, std::function<void(const QLineF&)> onDrawn)
    : hint_(std::move(hint)), onDrawn_(std::move(onDrawn)) {}

void LineTool::drag(QPointF position, Qt::KeyboardModifiers modifiers) {
    line_.setP2(position);
    if (!modifiers.testFlag(Qt::ShiftModifier)) return;
    const bool isLevel = std::abs(line_.dx()) > std::abs(line_.dy());
    line_.setP2(isLevel ? QPointF(position.x(), line_.y1()) : QPointF(line_.x1(), position.y()));
}

void LineTool::release() {
    if (!line_.isNull()) onDrawn_(line_);
}

void LineTool::paint(QPainter& painter, const Viewport& viewport) const {
    if (line_.isNull()) return;
    const QLineF line(viewport.toCanvas(line_.p1()), viewport.toCanvas(line_.p2()));
    const QPointF tick = QPointF(-line.dy(), line.dx()) * 7 / line.length();
    for (const QPen& pen : {QPen(QColor(0, 0, 0, 160), 4), QPen(QColor(0xffd21f), 2)}) {
        painter.setPen(pen);
        painter.drawLines({line, {line.p1() - tick, line.p1() + tick}, {line.p2() - tick, line.p2() + tick}});
    }
}

}  // namespace reticle
