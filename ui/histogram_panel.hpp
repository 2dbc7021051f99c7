#pragma once

#include <QWidget>

#include "compute/pipeline/parameter.hpp"

class QLabel;
class QToolButton;

namespace reticle {

class Field;
class LiveView;
class Plot;

/// The shown plane's histogram, on which the contrast is dragged, or a selected threshold's levels.
class HistogramPanel : public QWidget {
    Q_OBJECT

public:
    explicit HistogramPanel(LiveView& view);

    /// Back to automatic contrast.
    void resetContrast();

private:
    Field* makeEndField(bool isUpper);
    void showHistograms();
    void showBand();
    void dragEnd(bool isUpper, double value);
    void setEnd(bool isUpper, double value);
    void setLimits(std::optional<Range> limits);

    LiveView& view_;
    std::optional<Range> band_;
    Plot* plot_;
    QLabel* hint_;
    Field* lower_;
    Field* upper_;
    QToolButton* automatic_;
    QToolButton* logarithmic_;
};

}  // namespace reticle
