#pragma once

#include <QWidget>
#include <memory>

#include "ui/canvas_tool.hpp"
#include "ui/model/viewport.hpp"

namespace reticle {

class LiveView;

/// Shows the worker's picture. Until a new one arrives, the last is moved and scaled to follow the pointer.
class Canvas : public QWidget {
    Q_OBJECT

public:
    explicit Canvas(LiveView& view);

    /// Null goes back to panning and picking objects.
    void setTool(std::shared_ptr<CanvasTool> tool);
    bool hasTool() const { return tool_ != nullptr; }

    /// About the canvas's centre.
    void zoomTo(double zoom);

    /// The visible part of the image with its overlays and scale bar.
    QImage snapshot() const;

signals:
    void toolChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Pan {
        QPointF start;
        Viewport viewport;
        bool hasMoved = false;
    };

    void paintPicture(QPainter& painter) const;
    QString caption() const;

    LiveView& view_;
    std::shared_ptr<CanvasTool> tool_;
    std::optional<Pan> pan_;
};

}  // namespace reticle
