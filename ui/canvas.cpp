#include "ui/canvas.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include "ui/annotations.hpp"
#include "ui/model/document.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/wording.hpp"

namespace reticle {

Canvas::Canvas(LiveView& view) : view_(view) {
    setAccessibleName(tr("Image"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(200, 150);
    view_.watch(Aspect::picture | Aspect::viewpoint | Aspect::steps | Aspect::display, this,
                [this] { update(); });
    view_.watch(Aspect::document, this, [this] {
        pan_.reset();
        setTool(nullptr);
    });
}

void Canvas::setTool(std::shared_ptr<CanvasTool> tool) {
    tool_ = std::move(tool);
    setCursor(tool_ ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
    emit toolChanged();
}

void Canvas::zoomTo(double zoom) {
    view_.document()->setViewpoint(view_.viewport().zoomedTo(zoom, QRectF(rect()).center()));
}

QImage Canvas::snapshot() const {
    const QRectF area = view_.viewport().toCanvas(view_.viewport().grid());
    QImage image((area.size() * devicePixelRatio()).toSize(), QImage::Format_RGB32);
    image.setDevicePixelRatio(devicePixelRatio());
    image.fill(Qt::black);
    QPainter painter(&image);
    painter.setFont(font());
    painter.translate(-area.topLeft());
    paintPicture(painter);
    return image;
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    // Moving to another screen changes the pixel ratio without a resize.
    view_.setCanvas(size(), devicePixelRatio());
    QPainter painter(this);
    painter.fillRect(rect(), palette().dark());
    if (view_.document() == nullptr) return;

    paintPicture(painter);
    if (const QString& problem = view_.results().problem; !problem.isEmpty()) {
        painter.fillRect(rect(), QColor(0, 0, 0, 120));
        paintBadge(painter, rect(), Qt::AlignCenter, problem);
    } else {
        paintBadge(painter, rect(), Qt::AlignLeft | Qt::AlignTop, tool_ ? tool_->hint() : caption());
    }
    if (tool_) tool_->paint(painter, view_.viewport());
}

void Canvas::paintPicture(QPainter& painter) const {
    const Picture& picture = view_.results().picture;
    const Viewport viewport = view_.viewport();
    const QRectF area = viewport.toCanvas(viewport.grid());
    if (!picture.image.isNull()) painter.drawImage(viewport.toCanvas(picture.grid), picture.image);

    painter.setRenderHint(QPainter::Antialiasing);
    if (picture.image.isNull()) return;
    paintNumbers(painter, viewport, picture.numbers);
    if (picture.legend) paintLegend(painter, area, *picture.legend);
    const Calibration& calibration = view_.scene().info().calibration;
    if (calibration.isCalibrated() && view_.document()->display().showsScaleBar && !area.isEmpty()) {
        paintScaleBar(painter, area, viewport, calibration);
    }
}

QString Canvas::caption() const {
    const Document& document = *view_.document();
    QString caption;
    for (const Layer& layer : view_.scene().layers) {
        const QString name = layer.stepIndex == Document::sourceIndex
                                 ? tr("Source")
                                 : titleOf(document.pipeline()[layer.stepIndex]);
        caption = caption.isEmpty() ? name : tr("%1 over %2").arg(name, caption);
    }
    if (view_.results().picture.isPreview) caption = tr("%1 · Preview").arg(caption);
    const bool fails = document.selectedStep() >= document.workingSteps();
    return fails ? tr("%1 (step %2 needs attention)").arg(caption).arg(document.workingSteps() + 1) : caption;
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
    view_.setCanvas(size(), devicePixelRatio());
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    if (view_.document() == nullptr) return;
    if (tool_ && event->button() == Qt::LeftButton)
        return tool_->press(view_.viewport().toImage(event->position()));
    if (event->button() != Qt::RightButton) pan_ = {event->position(), view_.viewport()};
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (view_.document() == nullptr) return;
    if (pan_) {
        const QPointF distance = event->position() - pan_->start;
        pan_->hasMoved |= distance.manhattanLength() >= QApplication::startDragDistance() / 2.0;
        if (!pan_->hasMoved) return;
        setCursor(Qt::ClosedHandCursor);
        view_.document()->setViewpoint(pan_->viewport.pannedBy(distance));
    } else if (tool_ && event->buttons().testFlag(Qt::LeftButton)) {
        tool_->drag(view_.viewport().toImage(event->position()), event->modifiers());
        update();
    }
    view_.point(view_.viewport().pixelAt(event->position()));
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (const std::optional<Pan> pan = std::exchange(pan_, std::nullopt)) {
        setCursor(tool_ ? Qt::CrossCursor : Qt::ArrowCursor);
        const std::optional<QPoint> pixel = view_.viewport().pixelAt(event->position());
        if (!pan->hasMoved && pixel && event->button() == Qt::LeftButton) view_.pick(*pixel);
    } else if (const std::shared_ptr<CanvasTool> tool = tool_; tool && event->button() == Qt::LeftButton) {
        tool->release();
    }
}

void Canvas::wheelEvent(QWheelEvent* event) {
    if (view_.document() == nullptr || pan_) return;
    constexpr double eighthsPerOctave = 3 * 120;
    const Viewport viewport = view_.viewport();
    const double zoom = viewport.zoom() * std::exp2(event->angleDelta().y() / eighthsPerOctave);
    view_.document()->setViewpoint(viewport.zoomedTo(zoom, event->position()));
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    const auto is = [&](Qt::Key key) { return event->key() == key ? 60.0 : 0.0; };
    const QPointF distance(is(Qt::Key_Left) - is(Qt::Key_Right), is(Qt::Key_Up) - is(Qt::Key_Down));
    if (distance.isNull() || view_.document() == nullptr) return QWidget::keyPressEvent(event);
    view_.document()->setViewpoint(view_.viewport().pannedBy(distance));
}

void Canvas::leaveEvent(QEvent* /*event*/) {
    view_.point(std::nullopt);
}

}  // namespace reticle
