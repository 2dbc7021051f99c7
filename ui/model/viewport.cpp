#include "ui/model/viewport.hpp"

namespace reticle {
namespace {

constexpr double maxZoom = 128;

double fittingZoom(QSize image, QSize screen) {
    constexpr double share = 0.97;
    return std::min(
        {share * screen.width() / image.width(), share * screen.height() / image.height(), maxZoom});
}

ScreenAxis axisOver(int imageSize, int screenSize, double corner, double zoom) {
    const double first = std::max(corner, 0.0);
    const double end = std::min<double>(corner + std::max(std::round(imageSize * zoom), 1.0), screenSize);
    return {static_cast<int>(std::max(end - first, 0.0)), (first - corner) / zoom, 1 / zoom};
}

QPointF middleOf(QSize size) {
    return {size.width() / 2.0, size.height() / 2.0};
}

}  // namespace

Viewport::Viewport(const Viewpoint& viewpoint, QSize image, QSize canvas, double pixelRatio)
    : image_(image),
      screen_((canvas * pixelRatio).expandedTo({1, 1})),
      pixelRatio_(pixelRatio),
      zoom_(viewpoint.zoom.value_or(fittingZoom(image, screen_))),
      centre_(viewpoint.centre.x() * image.width(), viewpoint.centre.y() * image.height()) {
    const QPointF corner = middleOf(screen_) - centre_ * zoom_;
    corner_ = {std::round(corner.x()), std::round(corner.y())};
}

QPointF Viewport::toImage(QPointF onCanvas) const {
    return (onCanvas * pixelRatio_ - corner_) / zoom_;
}

QPointF Viewport::toCanvas(QPointF inImage) const {
    return (inImage * zoom_ + corner_) / pixelRatio_;
}

std::optional<QPoint> Viewport::pixelAt(QPointF onCanvas) const {
    const QPointF position = toImage(onCanvas + QPointF(0.5, 0.5) / pixelRatio_);
    const QPoint pixel(static_cast<int>(std::floor(position.x())),
                       static_cast<int>(std::floor(position.y())));
    return QRect({}, image_).contains(pixel) ? std::optional(pixel) : std::nullopt;
}

ScreenGrid Viewport::grid() const {
    return {axisOver(image_.width(), screen_.width(), corner_.x(), zoom_),
            axisOver(image_.height(), screen_.height(), corner_.y(), zoom_)};
}

QRectF Viewport::toCanvas(const ScreenGrid& grid) const {
    return {toCanvas(QPointF(grid.x.start, grid.y.start)), toCanvas(QPointF(grid.x.end(), grid.y.end()))};
}

Viewpoint Viewport::zoomedTo(double zoom, QPointF anchor) const {
    zoom = std::clamp(zoom, std::min(fittingZoom(image_, screen_) / 4, 1.0), maxZoom);
    const QPointF offset = anchor * pixelRatio_ - middleOf(screen_);
    return viewpointAt(zoom, centre_ + offset / zoom_ - offset / zoom);
}

Viewpoint Viewport::pannedBy(QPointF distance) const {
    return viewpointAt(zoom_, centre_ - distance * pixelRatio_ / zoom_);
}

Viewpoint Viewport::viewpointAt(double zoom, QPointF centre) const {
    return {zoom,
            {std::clamp(centre.x() / image_.width(), 0.0, 1.0),
             std::clamp(centre.y() / image_.height(), 0.0, 1.0)}};
}

double steppedZoom(double zoom, bool zoomsIn) {
    // The slack keeps a step from being too small to notice.
    const double octave = std::log2(zoom);
    return std::exp2(zoomsIn ? std::floor(octave + 1.1) : std::ceil(octave - 1.1));
}

double roundNumberBelow(double limit) {
    const double power = std::pow(10, std::floor(std::log10(limit)));
    for (const double factor : {5, 2}) {
        if (factor * power <= limit) return factor * power;
    }
    return power;
}

}  // namespace reticle
