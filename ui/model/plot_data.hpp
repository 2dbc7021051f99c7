#pragma once

#include <QColor>
#include <QImage>
#include <QList>
#include <QPointF>

#include "compute/pipeline/parameter.hpp"

// What a plot shows, and its reduction to what the screen can hold.

namespace reticle {

struct PlotSeries {
    enum class Style {
        /// `y` holds the heights of equal bins over `bins`.
        bars,
        /// `x` rises.
        line,
        points,
    };

    Style style = Style::bars;
    QColor color;
    std::vector<double> x, y;
    Range bins;
    /// A line from 0 to 100%, with an axis of its own.
    bool isPercentage = false;

    bool operator==(const PlotSeries&) const = default;
};

struct PlotData {
    std::vector<PlotSeries> series;
    /// Plain text.
    QString xTitle, yTitle;
    Range x{0, 1};
    Range y{0, 1};
    bool isLogarithmic = false;

    bool operator==(const PlotData&) const = default;
};

/// Counts the finite values in about the square root of their number of bins, each of a round width.
PlotSeries histogramSeries(const std::vector<double>& values, Range extent);

/// The share of the bars' total that lies before each edge.
PlotSeries cumulativeSeries(const PlotSeries& bars);

/// The outline of the bars or line within `visible`, with a few points for each of `columns`. Where values
/// share a column their extremes are kept, so that no peak is lost.
QList<QPointF> outlineOf(const PlotSeries& series, Range visible, int columns);

/// The points as dots, more opaque where they pile up. The time it takes does not depend on their size.
QImage scatterImage(const PlotSeries& series, Range x, Range y, QSize size, int dotSize);

/// About `count` round values within the range.
std::vector<double> ticksIn(Range range, int count);

}  // namespace reticle
