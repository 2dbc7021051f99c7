#pragma once

#include <QMainWindow>
#include <optional>

class QLineF;
class QToolBar;

namespace reticle {

class Canvas;
class HistogramPanel;
class PlaneSlider;
class StepsPanel;
class Workspace;

/// The canvas with the panels docked around it. It shows whichever document is current.
class DocumentPage : public QMainWindow {
    Q_OBJECT

public:
    /// Fills the menus with its commands.
    DocumentPage(Workspace& workspace, Canvas* canvas, QMenu& stepsMenu, QMenu& imageMenu, QMenu& viewMenu,
                 QAction* saveTable);

    void addTools(QToolBar& toolBar) const;
    void rememberLayout() const;

protected:
    void showEvent(QShowEvent* event) override;

private:
    QDockWidget* addDock(const QString& name, const QString& title, QWidget* content,
                         Qt::DockWidgetArea area);
    void addScaleCommands(QMenu& menu);
    void addPlaneCommands(QMenu& menu);
    void addZoomCommands(QMenu& menu);
    void addLayoutCommands(QMenu& menu);
    void askForScale(std::optional<QLineF> line);
    void showResultsIfAny();

    Workspace& workspace_;
    Canvas* canvas_;
    PlaneSlider* slices_;
    PlaneSlider* frames_;
    StepsPanel* steps_;
    HistogramPanel* histogram_;
    QDockWidget* stepsDock_ = nullptr;
    QDockWidget* histogramDock_ = nullptr;
    QDockWidget* displayDock_ = nullptr;
    QDockWidget* resultsDock_ = nullptr;
    bool hadTable_ = false;
    QList<QAction*> scaleActions_;
    QList<QAction*> zoomActions_;
    QByteArray defaultLayout_;
};

}  // namespace reticle
