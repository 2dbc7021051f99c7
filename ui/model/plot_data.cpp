#include "ui/model/plot_data.hpp"

#include <numeric>

#include "compute/base/arithmetic.hpp"
#include "ui/model/viewport.hpp"

namespace reticle {
namespace {

double shareOf(double value, Range range) {
    return (value - range.min) / (range.max - range.min);
}

QList<QPointF> barsOutline(const PlotSeries& bars, Range visible, int columns) {
    const auto count = static_cast<double>(bars.y.size());
    const auto first =
        static_cast<int>(std::clamp(std::floor(shareOf(visible.min, bars.bins) * count), 0.0, count));
    const auto end =
        static_cast<int>(std::clamp(std::ceil(shareOf(visible.max, bars.bins) * count), 0.0, count));
    const int group = std::max(divideUp(end - first, columns), 1);
    // Wide bars stand apart, so that equal neighbours can be counted.
    const bool hasGaps = 4 * (end - first) <= columns;
    const auto at = [&](double edge) {
        return std::clamp(std::lerp(bars.bins.min, bars.bins.max, edge / count), visible.min, visible.max);
    };
    QList<QPointF> outline;
    for (int bin = first; bin < end; bin += group) {
        const int next = std::min(bin + group, end);
        const double height = *std::max_element(bars.y.begin() + bin, bars.y.begin() + next);
        const double right = at(hasGaps ? next - 0.08 : next);
        outline << QPointF(at(bin), height) << QPointF(right, height);
        if (hasGaps) outline << QPointF(right, 0) << QPointF(at(next), 0);
    }
    return outline;
}

QList<QPointF> lineOutline(const PlotSeries& line, Range visible, int columns) {
    // One point beyond either end carries the line to the frame.
    const std::ptrdiff_t first =
        std::max<std::ptrdiff_t>(std::ranges::lower_bound(line.x, visible.min) - line.x.begin() - 1, 0);
    const std::ptrdiff_t end =
        std::min(std::ranges::upper_bound(line.x, visible.max) - line.x.begin() + 1, std::ssize(line.x));
    const std::ptrdiff_t group = std::max<std::ptrdiff_t>(divideUp<std::ptrdiff_t>(end - first, columns), 1);
    QList<QPointF> outline;
    for (std::ptrdiff_t start = first; start < end; start += group) {
        std::ptrdiff_t lowest = start;
        std::ptrdiff_t highest = start;
        for (std::ptrdiff_t i = start; i < std::min(start + group, end); ++i) {
            if (line.y[i] < line.y[lowest] || std::isnan(line.y[lowest])) lowest = i;
            if (line.y[i] > line.y[highest] || std::isnan(line.y[highest])) highest = i;
        }
        for (const std::ptrdiff_t i : {std::min(lowest, highest), std::max(lowest, highest)}) {
            if (std::isfinite(line.y[i])) outline.append({line.x[i], line.y[i]});
        }
    }
    return outline;
}

}  // namespace

PlotSeries histogramSeries(const std::vector<double>& values, Range extent) {
    const double wanted = std::clamp(std::sqrt(static_cast<double>(values.size())), 10.0, 100.0);
    const double span = extent.max - extent.min;
    const double width = span > 0 ? roundNumberBelow(span / wanted) : 1;
    const double first = std::floor(extent.min / width);
    PlotSeries bars{
        .y = std::vector<double>(static_cast<std::size_t>(std::floor(extent.max / width) - first) + 1)};
    bars.bins = {first * width, (first + static_cast<double>(bars.y.size())) * width};
    for (const double value : values) {
        if (std::isfinite(value)) ++bars.y.at(static_cast<std::size_t>(std::floor(value / width) - first));
    }
    return bars;
}

PlotSeries cumulativeSeries(const PlotSeries& bars) {
    PlotSeries line{.style = PlotSeries::Style::line, .x = {bars.bins.min}, .y = {0}, .isPercentage = true};
    const double total = std::reduce(bars.y.begin(), bars.y.end());
    double sum = 0;
    for (const double height : bars.y) {
        sum += height;
        const double share = static_cast<double>(line.x.size()) / static_cast<double>(bars.y.size());
        line.x.push_back(bars.bins.min + share * (bars.bins.max - bars.bins.min));
        line.y.push_back(100 * sum / total);
    }
    return line;
}

QList<QPointF> outlineOf(const PlotSeries& series, Range visible, int columns) {
    return (series.style == PlotSeries::Style::bars ? barsOutline : lineOutline)(series, visible,
                                                                                 std::max(columns, 1));
}

QImage scatterImage(const PlotSeries& series, Range x, Range y, QSize size, int dotSize) {
    const int width = size.width();
    const int height = size.height();
    std::vector<int> counts(static_cast<std::size_t>(width) * height);
    for (std::size_t i = 0; i < series.x.size(); ++i) {
        const double column = shareOf(series.x[i], x) * width;
        const double row = (1 - shareOf(series.y[i], y)) * height;
        if (column >= 0 && column < width && row >= 0 && row < height)
            ++counts[static_cast<int>(row) * width + static_cast<int>(column)];
    }

    QImage image(size, QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    const double densest = std::log(2.0 + *std::ranges::max_element(counts));
    for (int i = 0; i < width * height; ++i) {
        if (counts[i] == 0) continue;
        const auto alpha = static_cast<int>(60 + 195 * std::log(1.0 + counts[i]) / densest);
        const QRect dot =
            QRect(i % width - dotSize / 2, i / width - dotSize / 2, dotSize, dotSize) & image.rect();
        for (int row = dot.top(); row <= dot.bottom(); ++row) {
            QRgb* pixel = reinterpret_cast<QRgb*>(image.scanLine(row)) + dot.left();
            for (int left = dot.width(); left > 0; --left, ++pixel) {
                *pixel = static_cast<QRgb>(std::max(alpha, qAlpha(*pixel))) << 24 |
                         (series.color.rgb() & RGB_MASK);
            }
        }
    }
    return image;
}

std::vector<double> ticksIn(Range range, int count) {
    // The round step just above an even division is at most 2.5 times the one below.
    const double step = roundNumberBelow(2.5 * (range.max - range.min) / std::max(count, 2));
    std::vector<double> ticks;
    for (int i = 0; i <= count; ++i) {
        const double tick = (std::ceil(range.min / step) + i) * step;
        if (tick <= range.max) ticks.push_back(tick);
    }
    return ticks;
}

}  // namespace reticle
