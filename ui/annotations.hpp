#pragma once

#include "ui/model/scene_renderer.hpp"

class QPainter;

// What is written on a picture. `area` is the part of the canvas that the image covers.

namespace reticle {

class Viewport;

void paintScaleBar(QPainter& painter, const QRectF& area, const Viewport& viewport,
                   const Calibration& calibration);
void paintLegend(QPainter& painter, const QRectF& area, const Picture::Legend& legend);
void paintNumbers(QPainter& painter, const Viewport& viewport, const std::vector<Picture::Number>& numbers);

/// White text on a dark plate, which reads on any picture.
void paintBadge(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text);

QImage stripOf(const Lut& lut);

}  // namespace reticle
