#pragma once

#include <QListView>

namespace reticle {

class LiveView;
class StepListModel;

/// The steps with their times and messages. A click selects one and a drag moves it.
class StepList : public QListView {
    Q_OBJECT

public:
    explicit StepList(LiveView& view);

    // Where a row's two switches are.
    static QRect checkBoxIn(const QRect& row);
    static QRect overlayButtonIn(const QRect& row);

    QSize sizeHint() const override;

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    void toggleEnabled(const QModelIndex& index);

    LiveView& view_;
    StepListModel* model_;
    std::optional<QPoint> dragStart_;
};

}  // namespace reticle
