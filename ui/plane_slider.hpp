#pragma once

#include <QTimer>
#include <QWidget>

class QLabel;
class QToolButton;

namespace reticle {

class LiveView;
class Slider;

/// Steps or plays through slices or frames. It is hidden for an image that has only one.
class PlaneSlider : public QWidget {
    Q_OBJECT

public:
    enum class Axis { slice, frame };

    PlaneSlider(LiveView& view, Axis axis);

    /// Stops at the ends.
    void step(int distance);
    void togglePlayback();

private:
    void goTo(int index);
    void advance();
    void refresh();

    LiveView& view_;
    Axis axis_;
    Slider* slider_;
    QToolButton* play_;
    QLabel* position_;
    QTimer timer_;
};

}  // namespace reticle
