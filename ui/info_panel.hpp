#pragma once

#include <QWidget>

class QFormLayout;
class QLabel;

namespace reticle {

class LiveView;

/// The size, type and calibration of the selected step's result.
class InfoPanel : public QWidget {
    Q_OBJECT

public:
    /// The actions become buttons.
    InfoPanel(LiveView& view, const QList<QAction*>& actions);

private:
    void refresh();
    /// An empty value hides the row.
    void showRow(const QString& title, const QString& value);

    LiveView& view_;
    QFormLayout* form_;
    std::map<QString, QLabel*> values_;
};

}  // namespace reticle
