#pragma once

#include <QWidget>
#include <functional>

class QCheckBox;
class QFormLayout;
class QListWidget;

namespace reticle {

class ComboBox;
class LiveView;
class Slider;
struct ChannelLook;
struct OverlayLook;

/// Channels, their colours, and the look of the overlay.
class DisplayPanel : public QWidget {
    Q_OBJECT

public:
    explicit DisplayPanel(LiveView& view);

private:
    void addChannelControls();
    void addOverlayControls();
    QCheckBox* addOverlaySwitch(const QString& title, bool OverlayLook::* flag);
    void showChannels();
    void showOverlay();
    void changeChannel(int channel, const std::function<void(ChannelLook&)>& change);
    void changeOverlay(const std::function<void(OverlayLook&)>& change);

    LiveView& view_;
    QFormLayout* form_;
    QListWidget* channels_ = nullptr;
    ComboBox* lut_ = nullptr;
    ComboBox* color_ = nullptr;
    ComboBox* colorBy_ = nullptr;
    Slider* opacity_ = nullptr;
    QCheckBox* outlines_ = nullptr;
    QCheckBox* numbers_ = nullptr;
    QCheckBox* underlay_ = nullptr;
    int firstOverlayRow_ = 0;
};

}  // namespace reticle
