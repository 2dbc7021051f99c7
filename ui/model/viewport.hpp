#pragma once

#include <QRectF>
#include <optional>

#include "compute/view/screen.hpp"

namespace reticle {

/// Where a document is looked at, whatever the size of the canvas or of the step's result.
struct Viewpoint {
    /// Screen pixels for each image pixel. Nothing fits the image to the canvas.
    std::optional<double> zoom;
    /// As shares of the image's width and height.
    QPointF centre{0.5, 0.5};
};

/// Maps between a canvas, in Qt's logical pixels, and an image, in which pixel k reaches from k to k + 1.
class Viewport {
public:
    Viewport(const Viewpoint& viewpoint, QSize image, QSize canvas, double pixelRatio);

    double zoom() const { return zoom_; }
    double pixelRatio() const { return pixelRatio_; }
    QPointF toImage(QPointF onCanvas) const;
    QPointF toCanvas(QPointF inImage) const;
    std::optional<QPoint> pixelAt(QPointF onCanvas) const;

    /// The screen pixels that the image covers.
    ScreenGrid grid() const;
    QRectF toCanvas(const ScreenGrid& grid) const;

    /// What lies under `anchor` stays there.
    Viewpoint zoomedTo(double zoom, QPointF anchor) const;
    Viewpoint pannedBy(QPointF distance) const;
    Viewpoint centredOn(QPointF inImage) const { return viewpointAt(zoom_, inImage); }

private:
    Viewpoint viewpointAt(double zoom, QPointF centre) const;

    QSize image_;
    QSize screen_;
    double pixelRatio_;
    double zoom_;
    QPointF centre_;
    /// The image's corner, on a whole screen pixel so that whole zooms give even pixels.
    QPointF corner_;
};

/// The next round zoom above or below.
double steppedZoom(double zoom, bool zoomsIn);

/// The greatest of 1, 2 and 5 times a power of ten that does not exceed `limit`.
double roundNumberBelow(double limit);

}  // namespace reticle
