#include "ui/info_panel.hpp"

#include <QDir>
#include <QFormLayout>
#include <QLabel>
#include <QToolButton>

#include "compute/base/text.hpp"
#include "ui/controls.hpp"
#include "ui/model/document.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/wording.hpp"

namespace reticle {
namespace {

QString sidesOf(const ImageInfo& info, const std::array<double, 3>& sides) {
    const QString depth = info.shape.slices > 1 ? " × " + shortNumber(sides[2]) : QString();
    return shortNumber(sides[0]) + " × " + shortNumber(sides[1]) + depth;
}

QString channelsOf(const ImageInfo& info) {
    const QString data = info.roles.rgb && info.dataChannels().size() == 3
                             ? "RGB"
                             : QString::number(info.dataChannels().size());
    return info.roles.alpha ? InfoPanel::tr("%1 and alpha").arg(data) : data;
}

}  // namespace

InfoPanel::InfoPanel(LiveView& view, const QList<QAction*>& actions) : view_(view), form_(new QFormLayout) {
    form_->setVerticalSpacing(4);
    auto* buttons = new QHBoxLayout;
    for (QAction* action : actions) {
        QToolButton* button = makeButton(action);
        button->setToolButtonStyle(Qt::ToolButtonTextOnly);
        button->setProperty("role", "toggle");
        buttons->addWidget(button);
    }
    buttons->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 4, 10, 6);
    layout->addLayout(form_);
    layout->addLayout(buttons);
    layout->addStretch();
    view_.watch(Aspect::steps, this, [this] { refresh(); });
}

void InfoPanel::refresh() {
    const Document* document = view_.document();
    if (document == nullptr) return;
    const ImageInfo& info = document->resultOf(document->selectedStep())->info;
    const Shape& shape = info.shape;
    const Calibration& calibration = info.calibration;
    const auto [x, y, z] = calibration.pixelSize;
    const QString unit = ' ' + unitSymbol(calibration.unit);
    const QStringList kinds{{}, tr(" mask"), tr(" labels"), tr(" labels in 3D")};

    showRow(tr("File"),
            fontMetrics().elidedText(document->title(), Qt::ElideMiddle, 15 * fontMetrics().height()));
    values_[tr("File")]->setToolTip(
        document->path().isEmpty() ? QString() : asRichText(QDir::toNativeSeparators(document->path())));
    showRow(tr("Pixels"), sidesOf(info, {1.0 * shape.width, 1.0 * shape.height, 1.0 * shape.slices}));
    showRow(tr("Channels"), channelsOf(info));
    showRow(tr("Frames"), shape.frames > 1 ? QString::number(shape.frames) : QString());
    showRow(tr("Interval"),
            calibration.frameInterval > 0 ? shortNumber(calibration.frameInterval) + " s" : QString());
    const double bytes = static_cast<double>(info.region().sampleCount()) * bytesPerSample(info.type);
    showRow(tr("Samples"), QString::fromUtf8(nameOf(info.type)) + kinds[static_cast<int>(info.kind)] + ", " +
                               QString::fromStdString(formatBytes(bytes)));
    showRow(tr("Pixel size"),
            calibration.isCalibrated() ? sidesOf(info, calibration.pixelSize) + unit : tr("Not set"));
    showRow(tr("Extent"), calibration.isCalibrated()
                              ? sidesOf(info, {x * shape.width, y * shape.height, z * shape.slices}) + unit
                              : QString());
}

void InfoPanel::showRow(const QString& title, const QString& value) {
    QLabel*& label = values_[title];
    if (label == nullptr) {
        label = named(makeParagraph(), title);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        form_->addRow(makeLabel(title, "muted"), label);
    }
    label->setText(value);
    form_->setRowVisible(label, !value.isEmpty());
}

}  // namespace reticle
