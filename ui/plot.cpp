#include "ui/plot.hpp"

#include <QApplication>
#include <QAreaSeries>
#include <QBoxLayout>
#include <QCategoryAxis>
#include <QChartView>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QMouseEvent>

#include "ui/model/wording.hpp"
#include "ui/theme.hpp"

namespace reticle {
namespace {

QString countText(double count) {
    if (std::abs(count) >= 1e6) return shortNumber(count / 1e6) + 'M';
    return std::abs(count) >= 1e3 ? shortNumber(count / 1e3) + 'k' : shortNumber(count);
}

using Ticks = std::vector<std::pair<double, QString>>;

/// The axes are of categories, because those take any positions and labels.
void showTicks(QCategoryAxis& axis, Range range, const Ticks& ticks, const QString& title) {
    for (const QString& label : axis.categoriesLabels()) axis.remove(label);
    axis.setRange(range.min, range.max);
    axis.setStartValue(range.min);
    for (const auto& [position, label] : ticks) axis.append(label, position);
    axis.setTitleText(title.toHtmlEscaped());
    axis.setTitleVisible(!title.isEmpty());

    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * 0.85);
    axis.setLabelsFont(font);
    axis.setTitleFont(font);
    axis.setLabelsColor(mutedColor());
    axis.setTitleBrush(mutedColor());
    axis.setGridLineColor(QApplication::palette().midlight().color());
}

}  // namespace

class Plot::View final : public QChartView {
public:
    explicit View(Plot& plot)
        : plot_(plot),
          xAxis_(addAxis(Qt::AlignBottom)),
          yAxis_(addAxis(Qt::AlignLeft)),
          percentAxis_(addAxis(Qt::AlignRight)) {
        chart()->legend()->hide();
        chart()->setBackgroundVisible(false);
        chart()->setPlotAreaBackgroundVisible();
        chart()->setMargins({2, 6, 2, 0});
        chart()->layout()->setContentsMargins(0, 0, 0, 0);
        percentAxis_->setGridLineVisible(false);
        setFrameShape(NoFrame);
        setFocusPolicy(Qt::NoFocus);
        setViewportUpdateMode(FullViewportUpdate);
        setRenderHint(QPainter::Antialiasing);
    }

    PlotData data;
    std::optional<Range> zoomed;
    std::optional<Range> band;
    QColor bandColor;
    std::optional<QPointF> highlight;

    void rebuild() {
        setBackgroundBrush(QApplication::palette().window());
        chart()->setPlotAreaBackgroundBrush(QApplication::palette().base());
        chart()->removeAllSeries();
        dots_ = {};
        for (const PlotSeries& series : data.series) {
            if (series.style != PlotSeries::Style::points) addSeries(series);
        }
        const int digits = fontMetrics().horizontalAdvance(levelText(xRange().max, xRange()) + "00");
        Ticks xTicks;
        for (const double tick : ticksIn(xRange(), (width() - 80) / digits))
            xTicks.emplace_back(tick, levelText(tick, xRange()));
        showTicks(*xAxis_, xRange(), xTicks, data.xTitle);
        showTicks(*yAxis_, yRange(), yTicks(), data.yTitle);
        for (QCategoryAxis* axis : {xAxis_, yAxis_}) axis->setVisible(!data.series.empty());
        showTicks(*percentAxis_, {0, 105}, {{50, "50%"}, {100, "100%"}}, {});
        percentAxis_->setVisible(std::ranges::any_of(data.series, &PlotSeries::isPercentage));
        viewport()->update();
    }

    QPointF positionOf(QPointF value) const {
        const QRectF area = chart()->plotArea();
        const auto share = [](double at, Range range) {
            return std::clamp((at - range.min) / (range.max - range.min), 0.0, 1.0);
        };
        return {area.left() + area.width() * share(value.x(), xRange()),
                area.bottom() - area.height() * share(heightOf(value.y()), yRange())};
    }

protected:
    void drawForeground(QPainter* painter, const QRectF& /*exposed*/) override {
        const QRectF area = chart()->plotArea();
        paintDots(*painter, area);
        if (band) paintBand(*painter, area);
        if (highlight) {
            painter->setPen({QApplication::palette().text(), 2});
            painter->drawEllipse(positionOf(*highlight), 5, 5);
        }
        if (pointer_ && area.contains(*pointer_)) {
            painter->setPen(QApplication::palette().text().color());
            painter->setFont(xAxis_->labelsFont());
            painter->drawText(area.adjusted(6, 2, -6, 0),
                              pointer_->x() > area.center().x() ? Qt::AlignLeft : Qt::AlignRight, readout());
        }
    }

    void resizeEvent(QResizeEvent* event) override {
        QChartView::resizeEvent(event);
        rebuild();
    }

    void changeEvent(QEvent* event) override {
        QChartView::changeEvent(event);
        if (event->type() == QEvent::StyleChange) rebuild();
    }

    void mousePressEvent(QMouseEvent* event) override {
        if (!band || event->button() != Qt::LeftButton) return;
        dragsUpperEnd_ =
            event->position().x() > (positionOf({band->min, 0}).x() + positionOf({band->max, 0}).x()) / 2;
        emit plot_.dragStarted();
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        pointer_ = event->position();
        viewport()->setCursor(band ? Qt::SplitHCursor : Qt::CrossCursor);
        viewport()->update();
        if (dragsUpperEnd_) emit plot_.bandEndDragged(*dragsUpperEnd_, xAt(pointer_->x()));
    }

    void mouseReleaseEvent(QMouseEvent* /*event*/) override {
        if (std::exchange(dragsUpperEnd_, std::nullopt)) emit plot_.dragEnded();
    }

    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override {
        zoomed.reset();
        rebuild();
    }

    void wheelEvent(QWheelEvent* event) override {
        const double anchor = std::clamp(xAt(event->position().x()), xRange().min, xRange().max);
        const double factor = std::exp2(-event->angleDelta().y() / 240.0);
        const Range range{std::max(std::lerp(anchor, xRange().min, factor), data.x.min),
                          std::min(std::lerp(anchor, xRange().max, factor), data.x.max)};
        if (range.max - range.min < 1e-6 * (data.x.max - data.x.min)) return;
        zoomed = range != data.x ? std::optional(range) : std::nullopt;
        rebuild();
    }

    void leaveEvent(QEvent* /*event*/) override {
        pointer_.reset();
        viewport()->update();
    }

private:
    QCategoryAxis* addAxis(Qt::Alignment side) {
        auto* axis = new QCategoryAxis;
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setTruncateLabels(false);
        axis->setLineVisible(false);
        chart()->addAxis(axis, side);
        return axis;
    }

    Range xRange() const { return zoomed.value_or(data.x); }
    Range yRange() const { return {heightOf(data.y.min), heightOf(data.y.max)}; }
    double heightOf(double y) const { return data.isLogarithmic ? std::log10(1 + y) : y; }

    double xAt(double position) const {
        return std::lerp(xRange().min, xRange().max,
                         (position - chart()->plotArea().left()) / chart()->plotArea().width());
    }

    Ticks yTicks() const {
        const int count = std::max(height() / 30, 4);
        const bool isCount = !data.series.empty() && data.series.front().style == PlotSeries::Style::bars;
        Ticks ticks;
        for (const double tick : ticksIn(yRange(), count)) {
            if (isCount && (tick == 0 || tick != std::round(tick))) continue;
            const double value = data.isLogarithmic ? std::pow(10, tick) : tick;
            ticks.emplace_back(heightOf(value), isCount ? countText(value) : levelText(value, data.y));
        }
        return ticks;
    }

    void addSeries(const PlotSeries& series) {
        QList<QPointF> outline = outlineOf(series, xRange(), width() / 2);
        for (QPointF& point : outline) point.setY(series.isPercentage ? point.y() : heightOf(point.y()));
        auto* line = new QLineSeries;
        line->replace(outline);
        line->setPen({series.color, 1.5});
        QAbstractSeries* added = line;
        if (series.style == PlotSeries::Style::bars) {
            auto* area = new QAreaSeries(line);
            line->setParent(area);
            area->setPen(Qt::NoPen);
            area->setBrush(series.color);
            added = area;
        }
        chart()->addSeries(added);
        added->attachAxis(xAxis_);
        added->attachAxis(series.isPercentage ? percentAxis_ : yAxis_);
    }

    void paintDots(QPainter& painter, const QRectF& area) {
        const auto series = std::ranges::find(data.series, PlotSeries::Style::points, &PlotSeries::style);
        const QSize size = (area.size() * devicePixelRatio()).toSize();
        if (series == data.series.end() || size.isEmpty()) return;
        const auto dotSize = static_cast<int>((series->x.size() > 5000 ? 2 : 4) * devicePixelRatio());
        if (dots_.size() != size) dots_ = scatterImage(*series, xRange(), yRange(), size, dotSize);
        painter.drawImage(area, dots_);
    }

    void paintBand(QPainter& painter, const QRectF& area) const {
        const QRectF kept(QPointF(positionOf({band->min, 0}).x(), area.top()),
                          QPointF(positionOf({band->max, 0}).x(), area.bottom()));
        QColor wash = bandColor;
        wash.setAlpha(35);
        painter.fillRect(kept, wash);
        painter.setPen({bandColor, 1.5});
        painter.setBrush(bandColor);
        for (const double x : {kept.left(), kept.right()}) {
            painter.drawLine(QLineF(x, kept.top(), x, kept.bottom()));
            painter.drawRoundedRect(QRectF(x - 2.5, kept.center().y() - 8, 5, 16), 2, 2);
        }
        painter.setBrush(Qt::NoBrush);
    }

    QString readout() const {
        const double x = xAt(pointer_->x());
        if (data.series.empty()) return {};
        const PlotSeries& series = data.series.front();
        const QRectF area = chart()->plotArea();
        if (series.style == PlotSeries::Style::points) {
            const double y = std::lerp(data.y.max, data.y.min, (pointer_->y() - area.top()) / area.height());
            return levelText(x, xRange()) + ", " + levelText(y, data.y);
        }
        const QList<QPointF> here = outlineOf(series, {x, std::nextafter(x, Range().max)}, 2);
        return here.isEmpty() ? QString() : levelText(x, xRange()) + ": " + shortNumber(here.front().y());
    }

    Plot& plot_;
    QCategoryAxis* xAxis_;
    QCategoryAxis* yAxis_;
    QCategoryAxis* percentAxis_;
    QImage dots_;
    std::optional<QPointF> pointer_;
    std::optional<bool> dragsUpperEnd_;
};

Plot::Plot() : view_(new View(*this)) {
    setMinimumSize(180, 110);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(view_);
    view_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
}

const PlotData& Plot::data() const {
    return view_->data;
}

void Plot::setData(PlotData data) {
    if (data.x != view_->data.x) view_->zoomed.reset();
    view_->data = std::move(data);
    view_->rebuild();
}

void Plot::setBand(std::optional<Range> band, const QColor& color) {
    if (band == view_->band && color == view_->bandColor) return;
    view_->band = band;
    view_->bandColor = color;
    view_->viewport()->update();
}

void Plot::setHighlight(std::optional<QPointF> point) {
    if (std::exchange(view_->highlight, point) != point) view_->viewport()->update();
}

QPointF Plot::positionOf(QPointF value) const {
    return view_->positionOf(value);
}

}  // namespace reticle
