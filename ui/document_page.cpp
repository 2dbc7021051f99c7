#include "ui/document_page.hpp"

#include <QBoxLayout>
#include <QDockWidget>
#include <QMenu>
#include <QScrollArea>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

#include "ui/canvas.hpp"
#include "ui/controls.hpp"
#include "ui/display_panel.hpp"
#include "ui/histogram_panel.hpp"
#include "ui/info_panel.hpp"
#include "ui/model/workspace.hpp"
#include "ui/plane_slider.hpp"
#include "ui/results_panel.hpp"
#include "ui/scale_dialog.hpp"
#include "ui/steps_panel.hpp"

namespace reticle {
namespace {

constexpr auto layoutSetting = "layout";

}  // namespace

DocumentPage::DocumentPage(Workspace& workspace, Canvas* canvas, QMenu& stepsMenu, QMenu& imageMenu,
                           QMenu& viewMenu, QAction* saveTable)
    : workspace_(workspace),
      canvas_(canvas),
      slices_(new PlaneSlider(workspace.view(), PlaneSlider::Axis::slice)),
      frames_(new PlaneSlider(workspace.view(), PlaneSlider::Axis::frame)),
      steps_(new StepsPanel(workspace.view(), stepsMenu)),
      histogram_(new HistogramPanel(workspace.view())) {
    LiveView& view = workspace.view();
    setWindowFlags(Qt::Widget);
    setDockOptions(AllowTabbedDocks | AllowNestedDocks);
    setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(canvas_, 1);
    layout->addWidget(slices_);
    layout->addWidget(frames_);

    addScaleCommands(imageMenu);
    addPlaneCommands(imageMenu);
    addZoomCommands(viewMenu);

    stepsDock_ = addDock("steps", tr("Steps"), steps_, Qt::LeftDockWidgetArea);
    histogramDock_ = addDock("histogram", tr("Histogram"), histogram_, Qt::RightDockWidgetArea);
    displayDock_ =
        addDock("display", tr("Display"), makeScrolling(new DisplayPanel(view)), Qt::RightDockWidgetArea);
    QDockWidget* info = addDock("info", tr("Information"), makeScrolling(new InfoPanel(view, scaleActions_)),
                                Qt::RightDockWidgetArea);
    resultsDock_ = addDock("results", tr("Results"), new ResultsPanel(view, workspace.tasks(), saveTable),
                           Qt::BottomDockWidgetArea);
    tabifyDockWidget(displayDock_, info);
    displayDock_->raise();

    addLayoutCommands(viewMenu);

    view.watch(Aspect::steps, this, [this] { showResultsIfAny(); });
    view.watch(Aspect::document, this, [&view, actions = imageMenu.actions() + viewMenu.actions()] {
        for (QAction* action : actions) action->setEnabled(view.document() != nullptr);
    });
}

void DocumentPage::addTools(QToolBar& toolBar) const {
    for (QAction* action : steps_->shortcuts() + scaleActions_.last(1))
        toolBar.addWidget(makeLabelledButton(action));
    toolBar.addSeparator();
    toolBar.addActions(zoomActions_);
}

void DocumentPage::rememberLayout() const {
    if (!defaultLayout_.isEmpty()) QSettings().setValue(layoutSetting, saveState());
}

void DocumentPage::showEvent(QShowEvent* /*event*/) {
    // Before this the page has no size, and would squeeze its panels for good.
    if (!defaultLayout_.isEmpty()) return;
    const int line = fontMetrics().height();
    const int plotHeight = std::max(height() * 2 / 5, 16 * line);
    resultsDock_->show();
    resizeDocks({stepsDock_, histogramDock_}, {22 * line, 22 * line}, Qt::Horizontal);
    resizeDocks({histogramDock_, displayDock_, resultsDock_},
                {plotHeight, height() - plotHeight, height() / 3}, Qt::Vertical);
    layout()->activate();
    defaultLayout_ = saveState();
    restoreState(QSettings().value(layoutSetting).toByteArray());
    resultsDock_->setVisible(hadTable_);
}

QDockWidget* DocumentPage::addDock(const QString& name, const QString& title, QWidget* content,
                                   Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title);
    dock->setObjectName(name);
    // A floating panel would stay up over the start page, with no document behind it.
    dock->setFeatures(QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetClosable);
    dock->setWidget(content);
    addDockWidget(area, dock);
    return dock;
}

void DocumentPage::addScaleCommands(QMenu& menu) {
    QAction* typed = addCommand(menu, {tr("Set &Pixel Size…"), tr("Type in the size of a pixel")},
                                [this] { askForScale(std::nullopt); });
    QAction* drawn = addCommand(
        menu,
        {tr("Scale from &Line"), tr("Set the scale by drawing a line of known length"), "Shift+L", "ruler"},
        [this] {
            const QString hint =
                tr("Drag along something of known length. Shift keeps the line straight; Esc cancels.");
            canvas_->setTool(
                canvas_->hasTool() ? nullptr : std::make_shared<LineTool>(hint, [this](const QLineF& line) {
                    askForScale(line);
                }));
        });
    drawn->setCheckable(true);
    connect(canvas_, &Canvas::toolChanged, drawn, [this, drawn] { drawn->setChecked(canvas_->hasTool()); });
    scaleActions_ = {typed, drawn};

    QAction* bar = addCommand(menu, {tr("Scale &Bar"), tr("Show a scale bar on calibrated images")}, [this] {
        workspace_.current()->changeDisplay(
            [](Display& display) { display.showsScaleBar = !display.showsScaleBar; });
    });
    bar->setCheckable(true);
    workspace_.view().watch(Aspect::display, bar, [this, bar] {
        bar->setChecked(workspace_.current() != nullptr && workspace_.current()->display().showsScaleBar);
    });
    menu.addSeparator();
    addCommand(menu, {tr("Automatic &Contrast"), tr("Let the image decide the contrast"), "Shift+C"},
               [this] { histogram_->resetContrast(); });
    addCommand(menu, {tr("&Histogram"), tr("Show the histogram"), "H"}, [this] {
        histogramDock_->show();
        histogramDock_->raise();
    });
    menu.addSeparator();
}

void DocumentPage::addPlaneCommands(QMenu& menu) {
    // In a time series without slices, the same keys go through its frames.
    const auto first = [this] { return slices_->isHidden() ? frames_ : slices_; };
    addCommand(menu, {tr("&Next Slice"), tr("Go to the next slice"), ">; ."}, [=] { first()->step(1); });
    addCommand(menu, {tr("P&revious Slice"), tr("Go to the previous slice"), "<; ,"},
               [=] { first()->step(-1); });
    addCommand(menu, {tr("Next &Frame"), tr("Go to the next frame"), "]"}, [this] { frames_->step(1); });
    addCommand(menu, {tr("Previous Fra&me"), tr("Go to the previous frame"), "["},
               [this] { frames_->step(-1); });
    addCommand(menu, {tr("Pla&y or Pause"), tr("Play through the frames or slices"), "\\", "play"},
               [this] { (frames_->isHidden() ? slices_ : frames_)->togglePlayback(); });
}

void DocumentPage::addZoomCommands(QMenu& menu) {
    const auto step = [this](bool zoomsIn) {
        canvas_->zoomTo(steppedZoom(workspace_.view().viewport().zoom(), zoomsIn));
    };
    zoomActions_ = {
        addCommand(menu, {tr("Zoom &Out"), tr("Zoom out"), "-; Ctrl+-", "zoom-out"}, [=] { step(false); }),
        addCommand(menu, {tr("Zoom &In"), tr("Zoom in"), "+; =; Ctrl++", "zoom-in"}, [=] { step(true); }),
        addCommand(menu, {tr("&Fit to Window"), tr("Show the whole image"), "F; Ctrl+0", "fit"},
                   [this] { workspace_.current()->setViewpoint({}); }),
        addCommand(menu, {tr("&Actual Size"), tr("One screen pixel for each image pixel"), "1; Ctrl+1"},
                   [this] { canvas_->zoomTo(1); })};
    zoomActions_.back()->setIconText("1:1");
    menu.addSeparator();
}

void DocumentPage::addLayoutCommands(QMenu& menu) {
    for (const QDockWidget* dock : findChildren<QDockWidget*>()) menu.addAction(dock->toggleViewAction());
    addCommand(menu, {tr("&Reset Panels"), tr("Put the panels back where they started")}, [this] {
        restoreState(defaultLayout_);
        resultsDock_->setVisible(hadTable_);
    });
    menu.addSeparator();
}

void DocumentPage::askForScale(std::optional<QLineF> line) {
    auto* dialog = new ScaleDialog(window(), *workspace_.current(), workspace_.view().scene().info(), line);
    connect(dialog, &QDialog::finished, canvas_, [this] { canvas_->setTool(nullptr); });
    dialog->open();
}

void DocumentPage::showResultsIfAny() {
    if (workspace_.current() == nullptr) return;
    const bool hasTable = workspace_.view().scene().table != nullptr;
    if (std::exchange(hadTable_, hasTable) != hasTable) resultsDock_->setVisible(hasTable);
}

}  // namespace reticle
