#pragma once

#include <QWidget>
#include <optional>

#include "ui/model/plot_data.hpp"

namespace reticle {

/// Bars, lines and points of any number. The wheel zooms and a double click zooms out. Only this class
/// uses Qt Charts.
class Plot : public QWidget {
    Q_OBJECT

public:
    Plot();

    const PlotData& data() const;
    void setData(PlotData data);

    /// A span of x whose ends can be dragged. An end that is infinite lies at the frame.
    void setBand(std::optional<Range> band, const QColor& color);
    /// Rings a point.
    void setHighlight(std::optional<QPointF> point);

    /// In this widget's coordinates.
    QPointF positionOf(QPointF value) const;

    QSize sizeHint() const override { return {280, 150}; }

signals:
    void dragStarted();
    /// The end may have been dragged beyond the data.
    void bandEndDragged(bool isUpper, double value);
    void dragEnded();

private:
    class View;
    View* view_;
};

}  // namespace reticle
