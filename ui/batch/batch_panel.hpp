#pragma once

#include <QDockWidget>

class QMainWindow;
class QMenu;

namespace reticle {

class BatchQueue;
class Workspace;

/// The window's part in batches: the offer to run one, and the queue, which appears when one starts.
class BatchPanel : public QDockWidget {
    Q_OBJECT

public:
    /// Adds its commands to `menu`.
    BatchPanel(Workspace& workspace, QMainWindow& window, QMenu& menu);

    /// Opens one file. For a folder or several files, it asks whether to open or to batch them.
    void openOrOffer(const QStringList& paths);

    /// While a batch runs it asks first, and closes the window itself if that is the answer.
    bool allowsClosing();

private:
    QLayout* makeControls();
    QWidget* makeList();
    void openRow(int row);

    Workspace& workspace_;
    QMainWindow& window_;
    BatchQueue* queue_;
    QString lastOpened_;
};

}  // namespace reticle
