#pragma once

#include <QWidget>

class QLabel;
class QTableView;

namespace reticle {

class LiveView;
class TableModel;
class TablePlot;
class Tasks;

/// A step's table with its summary and a plot. A row and its object are selected together.
class ResultsPanel : public QWidget {
    Q_OBJECT

public:
    ResultsPanel(LiveView& view, Tasks& tasks, QAction* save);

private:
    void setUpTable();
    void showTable();
    void showSummary();
    void showSelectedObject();
    void selectObject(const QModelIndex& index);
    void copy();
    /// Whether the table is that of the steps as they now stand.
    bool isCurrent() const;

    LiveView& view_;
    TableModel* model_;
    QTableView* table_;
    TablePlot* plot_;
    QLabel* summary_;
    QAction* copy_;
    bool isFollowingDocument_ = false;
};

}  // namespace reticle
