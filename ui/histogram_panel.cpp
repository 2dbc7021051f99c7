#include "ui/histogram_panel.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>
#include <QToolTip>

#include "ui/controls.hpp"
#include "ui/model/document.hpp"
#include "ui/model/gestures.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/wording.hpp"
#include "ui/plot.hpp"
#include "ui/theme.hpp"

namespace reticle {
namespace {

const Step& selectedStep(const LiveView& view) {
    return view.document()->pipeline().at(view.document()->selectedStep());
}

/// The channels to plot, starting with the one that is being worked on.
std::vector<int> plottedChannels(const LiveView& view) {
    const Scene& scene = view.scene();
    const std::optional<int> thresholded =
        scene.plotsThreshold ? thresholdChannel(selectedStep(view)) : std::nullopt;
    const int first = thresholded.value_or(scene.activeChannel);
    const Histograms& histograms = view.results().histograms;
    std::vector<int> channels;
    for (int channel = 0; channel < std::ssize(histograms); ++channel) {
        if (!histograms[channel] || histograms[channel]->counts.empty() || (thresholded && channel != first))
            continue;
        channels.insert(channel == first ? channels.begin() : channels.end(), channel);
    }
    return channels;
}

/// Its hue, at a lightness that shows in both themes.
QColor plotColorOf(const ChannelLook& look) {
    const QColor color(lutNamed(look.lut)[200]);
    return QColor::fromHsl(color.hslHue(), std::min(color.hslSaturation(), 190), 140);
}

PlotData plotOf(const LiveView& view) {
    PlotData data;
    if (view.document() == nullptr || !view.scene().plotted) return data;
    const std::vector<ChannelLook> looks = view.document()->display().channelsOf(view.scene().plotted->info);
    const std::vector<int> channels = plottedChannels(view);
    for (const int channel : channels) {
        const Histogram& histogram = *view.results().histograms[channel];
        QColor color = std::ssize(looks) > std::max(channel, 1) ? plotColorOf(looks[channel]) : mutedColor();
        color.setAlpha(data.series.empty() ? 200 : 70);
        const Range bins = histogram.binning.range;
        data.x = data.series.empty() ? bins
                                     : Range{std::min(data.x.min, bins.min), std::max(data.x.max, bins.max)};
        data.y.max =
            std::max(data.y.max, 1.05 * static_cast<double>(*std::ranges::max_element(histogram.counts)));
        data.series.push_back(
            {.color = color, .y = {histogram.counts.begin(), histogram.counts.end()}, .bins = bins});
    }
    if (data.series.empty()) return data;
    data.series.push_back(cumulativeSeries(data.series.front()));
    data.series.back().color = 0xf09b00;
    return data;
}

}  // namespace

HistogramPanel::HistogramPanel(LiveView& view)
    : view_(view),
      plot_(named(new Plot, tr("Histogram"))),
      hint_(makeLabel({}, "muted")),
      lower_(makeEndField(false)),
      upper_(makeEndField(true)),
      automatic_(named(makeToggle(tr("Auto"), tr("Let the image decide the contrast (Shift+C)")),
                       tr("Automatic contrast"))),
      logarithmic_(makeToggle(tr("Log"), tr("Plot the counts on a logarithmic scale"))) {
    plot_->setToolTip(
        tr("Pixels at each level of this plane, and in orange their running total.\nScroll to zoom; "
           "double-click to zoom out."));
    // The background's peak would otherwise flatten all else.
    logarithmic_->setChecked(true);
    auto* controls = new QHBoxLayout;
    controls->addWidget(lower_);
    controls->addWidget(makeLabel(tr("to"), "muted"));
    controls->addWidget(upper_);
    controls->addWidget(automatic_);
    controls->addWidget(logarithmic_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 0, 8, 6);
    layout->setSpacing(3);
    layout->addWidget(plot_, 1);
    layout->addWidget(hint_);
    layout->addLayout(controls);

    connect(plot_, &Plot::dragStarted, this, [this] { view_.document()->beginGesture(); });
    connect(plot_, &Plot::dragEnded, this, [this] {
        if (view_.document() != nullptr) view_.document()->endGesture();
    });
    connect(plot_, &Plot::bandEndDragged, this, &HistogramPanel::dragEnd);
    connect(automatic_, &QToolButton::clicked, this,
            [this](bool isAuto) { setLimits(isAuto ? std::nullopt : band_); });
    connect(logarithmic_, &QToolButton::toggled, this, &HistogramPanel::showHistograms);
    // What is half typed belongs to the step that was selected.
    view_.watch(Aspect::steps, this, [this] {
        for (Field* field : {lower_, upper_}) field->setModified(false);
    });
    view_.watch(Aspect::histograms | Aspect::steps | Aspect::display, this, [this] { showHistograms(); });
    view_.watch(Aspect::steps | Aspect::display | Aspect::picture | Aspect::reports | Aspect::histograms,
                this, [this] { showBand(); });
}

void HistogramPanel::resetContrast() {
    setLimits(std::nullopt);
}

Field* HistogramPanel::makeEndField(bool isUpper) {
    const auto commit = [this, isUpper](const QString& text) {
        const bool isOpenEnd = view_.scene().plotsThreshold && text.trimmed().isEmpty();
        setEnd(isUpper, !isOpenEnd ? typedNumber(text) : isUpper ? Range().max : Range().min);
    };
    const auto complain = [this](const QString& message) {
        QToolTip::showText(hint_->mapToGlobal(hint_->rect().bottomLeft()), asRichText(message));
    };
    return named(new Field(commit, complain), isUpper ? tr("Upper level") : tr("Lower level"));
}

void HistogramPanel::showHistograms() {
    PlotData data = plotOf(view_);
    data.isLogarithmic = logarithmic_->isChecked();
    if (data != plot_->data()) plot_->setData(std::move(data));
}

void HistogramPanel::showBand() {
    const bool hasPlot = view_.document() != nullptr && view_.scene().plotted;
    const bool isThreshold = hasPlot && view_.scene().plotsThreshold;
    const Layer* layer = hasPlot ? view_.scene().adjustedLayer() : nullptr;
    if (isThreshold) {
        band_ = keptLevels(selectedStep(view_), view_.autoValues());
    } else {
        band_ = hasPlot ? view_.activeLimits() : std::nullopt;
    }
    plot_->setBand(band_, isThreshold ? QColor(view_.document()->display().overlayOf(ImageKind::mask).color)
                                      : QApplication::palette().highlight().color());
    hint_->setText(!band_        ? QString()
                   : isThreshold ? tr("Drag a line to set the threshold")
                                 : tr("Drag a line to set the contrast"));
    automatic_->setEnabled(!isThreshold && layer != nullptr);
    automatic_->setChecked(automatic_->isEnabled() && !layer->limits[view_.scene().activeChannel]);
    for (Field* field : {lower_, upper_}) {
        const double level = !band_ ? Range().max : field == upper_ ? band_->max : band_->min;
        field->setEnabled(band_.has_value());
        field->setPlaceholderText(band_ ? tr("no limit") : QString());
        field->showValue(std::isinf(level) ? QString() : levelText(level, plot_->data().x));
    }
}

void HistogramPanel::dragEnd(bool isUpper, double value) {
    if (!band_) return;
    const Range plotted = plot_->data().x;
    const double leastStep = isFloat(view_.scene().plotted->info.type) ? 0 : 1;
    const double step = std::max(
        roundNumberBelow(std::min(plotted.max - plotted.min, band_->max - band_->min + leastStep) / 500),
        leastStep);
    value = roundedTo(value, step);
    if (view_.scene().plotsThreshold && (isUpper ? value >= plotted.max : value <= plotted.min)) {
        value = isUpper ? Range().max : Range().min;
    }
    if (isUpper ? value > band_->min : value < band_->max) setEnd(isUpper, value);
}

void HistogramPanel::setEnd(bool isUpper, double value) {
    if (!band_) return;
    Range band = *band_;
    (isUpper ? band.max : band.min) = value;
    if (view_.scene().plotsThreshold) return keepLevels(*view_.document(), band);
    // Typing a whole new range one end at a time may pass the other end on the way.
    const double width = band_->max - band_->min;
    if (band.min >= band.max) band = isUpper ? Range{value - width, value} : Range{value, value + width};
    setLimits(band);
}

void HistogramPanel::setLimits(std::optional<Range> limits) {
    const Scene scene = view_.scene();
    if (const Layer* layer = scene.adjustedLayer()) {
        view_.document()->changeDisplay([&](Display& display) {
            display.setLimits(layer->stepKey, layer->info(), scene.activeChannel, limits);
        });
    }
}

}  // namespace reticle
