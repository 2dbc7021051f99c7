#include "ui/plane_slider.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "ui/controls.hpp"
#include "ui/model/document.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/wording.hpp"
#include "ui/theme.hpp"

namespace reticle {

PlaneSlider::PlaneSlider(LiveView& view, Axis axis)
    : view_(view),
      axis_(axis),
      slider_(new Slider),
      play_(new QToolButton),
      position_(makeLabel({}, "muted")) {
    const QString name = axis == Axis::slice ? tr("Slice") : tr("Frame");
    slider_->setAccessibleName(name);
    position_->setAccessibleName(tr("%1 position").arg(name));
    position_->setMinimumWidth(fontMetrics().horizontalAdvance("000 / 000  (00.00 µm)"));
    play_->setAccessibleName(axis == Axis::slice ? tr("Play slices") : tr("Play frames"));
    play_->setToolTip(play_->accessibleName());
    play_->setIcon(icon("play"));
    play_->setCheckable(true);
    QLabel* label = makeLabel(name);
    label->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Frame")));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 2, 8, 2);
    layout->addWidget(label);
    layout->addWidget(play_);
    layout->addWidget(slider_, 1);
    layout->addWidget(position_);

    timer_.setInterval(80);
    connect(&timer_, &QTimer::timeout, this, &PlaneSlider::advance);
    connect(slider_, &Slider::valueChanged, this, &PlaneSlider::goTo);
    connect(play_, &QToolButton::toggled, this, [this](bool plays) {
        play_->setIcon(icon(plays ? "pause" : "play"));
        plays ? timer_.start() : timer_.stop();
    });
    hide();
    view_.watch(Aspect::document, this, [this] { play_->setChecked(false); });
    view_.watch(Aspect::steps | Aspect::display, this, [this] { refresh(); });
}

void PlaneSlider::step(int distance) {
    slider_->setValue(slider_->value() + distance);
}

void PlaneSlider::togglePlayback() {
    play_->toggle();
}

void PlaneSlider::goTo(int index) {
    view_.document()->changeDisplay(
        [&](Display& display) { (axis_ == Axis::slice ? display.slice : display.frame) = index; });
}

void PlaneSlider::advance() {
    // Slow steps slow the playback, rather than make it skip planes.
    const Scene* drawn = view_.results().drawnScene.get();
    if (drawn == nullptr || (axis_ == Axis::slice ? drawn->slice : drawn->frame) != slider_->value()) return;
    goTo((slider_->value() + 1) % (slider_->maximum() + 1));
}

void PlaneSlider::refresh() {
    if (view_.document() == nullptr) return;
    const Scene& scene = view_.scene();
    const Calibration& calibration = scene.info().calibration;
    const bool isSlice = axis_ == Axis::slice;
    const int index = isSlice ? scene.slice : scene.frame;
    const int count = isSlice ? scene.info().shape.slices : scene.info().shape.frames;
    setHidden(count == 1);
    if (count == 1) play_->setChecked(false);
    slider_->showPosition(index, count - 1);

    QString text = QString("%1 / %2").arg(index + 1).arg(count);
    if (isSlice ? calibration.isCalibrated() : calibration.frameInterval > 0) {
        const double interval = isSlice ? calibration.pixelSize[2] : calibration.frameInterval;
        text += QString("  (%1 %2)")
                    .arg(shortNumber(index * interval, 4), isSlice ? unitSymbol(calibration.unit) : "s");
    }
    position_->setText(text);
}

}  // namespace reticle
