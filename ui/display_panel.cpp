#include "ui/display_panel.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>

#include "ui/annotations.hpp"
#include "ui/controls.hpp"
#include "ui/model/document.hpp"
#include "ui/model/live_view.hpp"
#include "ui/model/wording.hpp"

namespace reticle {
namespace {

constexpr QSize swatchSize(36, 12);

QIcon swatchOf(const Lut& lut) {
    QIcon swatch;
    for (const QIcon::Mode mode : {QIcon::Normal, QIcon::Selected})
        swatch.addPixmap(QPixmap::fromImage(stripOf(lut).scaled(swatchSize * 2)), mode);
    return swatch;
}

QString channelName(const ImageInfo& info, int channel) {
    const QStringList primaries{DisplayPanel::tr("Red"), DisplayPanel::tr("Green"), DisplayPanel::tr("Blue")};
    return info.roles.rgb && channel < 3 ? primaries[channel]
                                         : DisplayPanel::tr("Channel %1").arg(channel + 1);
}

}  // namespace

DisplayPanel::DisplayPanel(LiveView& view) : view_(view), form_(new QFormLayout(this)) {
    form_->setContentsMargins(10, 4, 10, 6);
    form_->setVerticalSpacing(5);
    addChannelControls();
    addOverlayControls();
    view_.watch(Aspect::steps | Aspect::display | Aspect::table, this, [this] {
        if (view_.document() == nullptr) return;
        showChannels();
        showOverlay();
    });
}

void DisplayPanel::addChannelControls() {
    channels_ = named(new QListWidget, tr("Channels"));
    channels_->setToolTip(tr("Tick the channels to show. Select one to set its contrast and colours."));
    channels_->setIconSize(swatchSize);
    channels_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    lut_ = named(new ComboBox, tr("Colours"));
    lut_->setIconSize(swatchSize);
    for (const std::string& name : lutNames())
        lut_->addItem(swatchOf(lutNamed(name)), asTitle(name), QString::fromStdString(name));
    form_->addRow(channels_);
    form_->addRow(tr("Colours"), lut_);

    connect(channels_, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0) view_.document()->changeDisplay([&](Display& display) { display.activeChannel = row; });
    });
    connect(channels_, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        changeChannel(channels_->row(item),
                      [&](ChannelLook& look) { look.isVisible = item->checkState() == Qt::Checked; });
    });
    connect(lut_, &QComboBox::activated, this, [this] {
        changeChannel(view_.scene().activeChannel,
                      [&](ChannelLook& look) { look.lut = lut_->currentData().toString().toStdString(); });
    });
}

void DisplayPanel::addOverlayControls() {
    color_ = named(new ComboBox, tr("Overlay colour"));
    color_->setIconSize(swatchSize);
    const std::vector<std::pair<QString, Color>> colors{{tr("Amber"), 0xffb020},   {tr("Red"), 0xff3b4a},
                                                        {tr("Green"), 0x35e06a},   {tr("Cyan"), 0x2ee6ff},
                                                        {tr("Magenta"), 0xff4dff}, {tr("White"), 0xffffff}};
    for (const auto& [name, color] : colors) color_->addItem(swatchOf(veil(color, 1, 1)), name, color);
    colorBy_ = named(new ComboBox, tr("Colour by"));
    opacity_ = named(new Slider, tr("Opacity"));
    underlay_ = named(new QCheckBox(tr("Source image underneath")), tr("Source image underneath"));

    firstOverlayRow_ = form_->rowCount();
    form_->addRow(makeLabel(tr("Overlay"), "heading"));
    form_->addRow(tr("Colour"), color_);
    form_->addRow(tr("Colour by"), colorBy_);
    form_->addRow(tr("Opacity"), opacity_);
    outlines_ = addOverlaySwitch(tr("Outlines"), &OverlayLook::hasOutlines);
    numbers_ = addOverlaySwitch(tr("Numbers"), &OverlayLook::hasNumbers);
    form_->addRow(underlay_);

    connect(color_, &QComboBox::activated, this, [this] {
        changeOverlay([&](OverlayLook& look) { look.color = color_->currentData().toUInt(); });
    });
    connect(colorBy_, &QComboBox::activated, this, [this](int entry) {
        changeOverlay([&](OverlayLook& look) {
            // A measurement is hard to read from a faint colour.
            if (look.colorBy.empty() && entry > 0) look.opacity = std::max(look.opacity, 0.8);
            look.colorBy = entry > 0 ? colorBy_->currentText().toStdString() : "";
        });
    });
    connect(opacity_, &Slider::valueChanged, this, [this](int percent) {
        changeOverlay([&](OverlayLook& look) { look.opacity = percent / 100.0; });
    });
    connect(underlay_, &QCheckBox::clicked, this, [this](bool isSet) {
        view_.document()->changeDisplay([&](Display& display) { display.showsImageUnderOverlay = isSet; });
    });
}

QCheckBox* DisplayPanel::addOverlaySwitch(const QString& title, bool OverlayLook::* flag) {
    auto* box = named(new QCheckBox(title), title);
    form_->addRow(box);
    connect(box, &QCheckBox::clicked, this,
            [this, flag](bool isSet) { changeOverlay([&](OverlayLook& look) { look.*flag = isSet; }); });
    return box;
}

void DisplayPanel::showChannels() {
    const Layer& layer = view_.scene().layers.front();
    const int count = static_cast<int>(layer.channels.size());
    const int active = std::min(view_.scene().activeChannel, count - 1);
    const QSignalBlocker blocker(channels_);
    while (channels_->count() > count) delete channels_->item(count);
    for (int channel = 0; channel < count; ++channel) {
        QListWidgetItem* item =
            channel < channels_->count() ? channels_->item(channel) : new QListWidgetItem(channels_);
        item->setText(channelName(layer.info(), channel));
        item->setIcon(swatchOf(layer.channels[channel].colorsFor(layer.info())));
        item->setCheckState(layer.channels[channel].isVisible ? Qt::Checked : Qt::Unchecked);
    }
    channels_->setCurrentRow(active);
    channels_->setFixedHeight(std::min(count, 6) * channels_->sizeHintForRow(0) + 2);
    form_->setRowVisible(channels_, count > 1);
    form_->setRowVisible(lut_, !layer.overlay);
    lut_->removeItem(lut_->findData(ChannelLook::fileLut));
    if (layer.info().hasPalette()) {
        const ChannelLook own{.lut = ChannelLook::fileLut};
        lut_->addItem(swatchOf(own.colorsFor(layer.info())), asTitle(own.lut), ChannelLook::fileLut);
    }
    lut_->setCurrentIndex(lut_->findData(QString::fromStdString(layer.channels[active].lut)));
}

void DisplayPanel::showOverlay() {
    const Scene& scene = view_.scene();
    const Layer* layer = scene.overlayLayer();
    const ImageKind kind = layer != nullptr ? layer->info().kind : ImageKind::intensity;
    const std::map<const QWidget*, bool> applies{{color_, !isLabels(kind)},
                                                 {colorBy_, isLabels(kind)},
                                                 {numbers_, isLabels(kind)},
                                                 {outlines_, kind != ImageKind::intensity}};
    for (int row = firstOverlayRow_; row < form_->rowCount(); ++row) {
        const auto exception = applies.find(form_->itemAt(row, QFormLayout::FieldRole)->widget());
        form_->setRowVisible(row, layer != nullptr && (exception == applies.end() || exception->second));
    }
    if (layer == nullptr) return;

    const OverlayLook& look = *layer->overlay;
    color_->setCurrentIndex(color_->findData(look.color));
    opacity_->showPosition(static_cast<int>(std::lround(look.opacity * 100)), 100);
    outlines_->setChecked(look.hasOutlines);
    numbers_->setChecked(look.hasNumbers);
    underlay_->setChecked(view_.document()->display().showsImageUnderOverlay);

    const ResultTable* table = view_.results().table.get();
    QStringList columns{tr("Object")};
    for (int column = 0; table != nullptr && column < table->columnCount(); ++column) {
        if (table->isMeasurement(column))
            columns << QString::fromStdString(table->table().columns[column].name);
    }
    colorBy_->showItems(columns, std::max<int>(columns.indexOf(QString::fromStdString(look.colorBy)), 0));
    for (QWidget* control : std::initializer_list<QWidget*>{colorBy_, numbers_}) {
        control->setEnabled(scene.isMeasured(*layer));
        control->setToolTip(control->isEnabled() ? QString() : tr("Measure these objects first (M)"));
    }
}

void DisplayPanel::changeChannel(int channel, const std::function<void(ChannelLook&)>& change) {
    const Layer layer = view_.scene().layers.front();
    channel = std::min<int>(channel, std::ssize(layer.channels) - 1);
    ChannelLook look = layer.channels[channel];
    change(look);
    view_.document()->changeDisplay(
        [&](Display& display) { display.setChannel(layer.info(), channel, look); });
}

void DisplayPanel::changeOverlay(const std::function<void(OverlayLook&)>& change) {
    const ImageKind kind = view_.scene().info().kind;
    view_.document()->changeDisplay([&](Display& display) { change(display.overlayOf(kind)); });
}

}  // namespace reticle
