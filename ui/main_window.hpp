#pragma once

#include <QMainWindow>

class QStackedWidget;

namespace reticle {

class BatchPanel;
class Canvas;
class DocumentPage;
class DocumentTabs;
class FileCommands;
class MessageBar;
class Workspace;

/// The menus, toolbar and tabs around the start page or a document's page.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// The workspace must outlive the window.
    explicit MainWindow(Workspace& workspace);

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// Both give the commands that also need a button.
    QList<QAction*> addHistoryCommands(QMenu& menu);
    QAction* addStopCommand(QMenu& menu);
    void addWindowCommands(QMenu& menu);
    void addToolBarWith(const QList<QAction*>& history);
    void showCurrentDocument();

    Workspace& workspace_;
    Canvas* canvas_;
    DocumentTabs* tabs_;
    MessageBar* messages_;
    QStackedWidget* pages_;
    FileCommands* files_ = nullptr;
    BatchPanel* batches_ = nullptr;
    DocumentPage* page_ = nullptr;
};

}  // namespace reticle
