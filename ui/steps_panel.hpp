#pragma once

#include <QWidget>

class QMenu;
class QPushButton;

namespace reticle {

class Document;
class LiveView;
class StepList;

/// The list of steps, the commands that edit it, and the selected step's form.
class StepsPanel : public QWidget {
    Q_OBJECT

public:
    /// Fills `menu` with its commands.
    StepsPanel(LiveView& view, QMenu& menu);

    /// The commands that deserve a place on the toolbar.
    const QList<QAction*>& shortcuts() const { return shortcuts_; }

private:
    void addAddingCommands(QMenu& menu);
    QList<QAction*> addEditingCommands(QMenu& menu);
    void openPalette();
    Document& document() const;

    LiveView& view_;
    StepList* list_;
    QPushButton* add_;
    QList<QAction*> shortcuts_;
};

}  // namespace reticle
