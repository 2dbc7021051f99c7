#include "ui/annotations.hpp"

#include <QPainter>

#include "ui/model/viewport.hpp"
#include "ui/model/wording.hpp"

namespace reticle {
namespace {

constexpr double inset = 10;
constexpr QMarginsF padding(8, 5, 8, 5);

void paintPlate(QPainter& painter, const QRectF& content) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0, 0, 0, 170));
    painter.drawRoundedRect(content + padding, 4, 4);
    painter.setPen(Qt::white);
}

QRectF inside(const QRectF& area) {
    return area.adjusted(inset, inset, -inset, -inset) - padding;
}

}  // namespace

void paintScaleBar(QPainter& painter, const QRectF& area, const Viewport& viewport,
                   const Calibration& calibration) {
    const double unitsPerPoint = calibration.pixelSize[0] * viewport.pixelRatio() / viewport.zoom();
    const double length = roundNumberBelow(std::min(area.width() / 4, 160.0) * unitsPerPoint);
    const double barWidth = length / unitsPerPoint;
    const QString text = shortNumber(length) + ' ' + unitSymbol(calibration.unit);

    QRectF content(0, 0, std::max<double>(barWidth, painter.fontMetrics().horizontalAdvance(text)),
                   painter.fontMetrics().height() + 6);
    content.moveBottomRight(inside(area).bottomRight());
    paintPlate(painter, content);
    painter.drawText(content, Qt::AlignHCenter | Qt::AlignTop, text);
    painter.fillRect(QRectF(content.center().x() - barWidth / 2, content.bottom() - 4, barWidth, 4),
                     Qt::white);
}

void paintLegend(QPainter& painter, const QRectF& area, const Picture::Legend& legend) {
    const int line = painter.fontMetrics().height();
    QRectF content(0, 0, 150, (legend.title.isEmpty() ? 1 : 2) * line + 12);
    content.moveBottomLeft(inside(area).bottomLeft());
    paintPlate(painter, content);
    painter.drawText(content, Qt::AlignHCenter | Qt::AlignTop, legend.title);
    painter.drawImage(QRectF(content.left(), content.bottom() - line - 10, content.width(), 8),
                      stripOf(legend.lut));
    painter.drawText(content, Qt::AlignLeft | Qt::AlignBottom, levelText(legend.range.min, legend.range));
    painter.drawText(content, Qt::AlignRight | Qt::AlignBottom, levelText(legend.range.max, legend.range));
}

void paintNumbers(QPainter& painter, const Viewport& viewport, const std::vector<Picture::Number>& numbers) {
    for (const auto& [position, label] : numbers) {
        const QRectF at(viewport.toCanvas(position), QSizeF());
        painter.setPen(Qt::black);
        painter.drawText(at.translated(1, 1), Qt::AlignCenter | Qt::TextDontClip, QString::number(label));
        painter.setPen(Qt::white);
        painter.drawText(at, Qt::AlignCenter | Qt::TextDontClip, QString::number(label));
    }
}

void paintBadge(QPainter& painter, const QRectF& area, Qt::Alignment alignment, const QString& text) {
    const int flags = static_cast<int>(alignment) | Qt::TextWordWrap;
    paintPlate(painter, painter.boundingRect(inside(area), flags, text));
    painter.drawText(inside(area), flags, text);
}

QImage stripOf(const Lut& lut) {
    QImage strip(static_cast<int>(lut.size()), 1, QImage::Format_RGB32);
    for (int i = 0; i < strip.width(); ++i) strip.setPixel(i, 0, withOpacity(lut[i], 1));
    return strip;
}

}  // namespace reticle
