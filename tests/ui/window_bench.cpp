// Times the real window, offscreen, from a change to its picture on a 1920×1080 canvas.
// Usage: reticle-window-bench [DEVICE [SIDE]]

#include <QApplication>
#include <QScrollBar>
#include <QTableView>
#include <cstdio>

#include "compute/base/text.hpp"
#include "io/image_file.hpp"
#include "tests/support/images.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/model/workspace.hpp"

using namespace reticle;

namespace {

/// Records how long each event keeps the GUI thread from the next.
class TimedApplication final : public QApplication {
public:
    using QApplication::QApplication;

    bool notify(QObject* receiver, QEvent* event) override {
        const Stopwatch stopwatch;
        const bool isHandled = QApplication::notify(receiver, event);
        if (QThread::currentThread() == thread()) longestEvent = std::max(longestEvent, stopwatch.seconds());
        return isHandled;
    }

    double longestEvent = 0;
};

/// Each change follows the picture of the one before, as in a continuous drag.
void timeChanges(TimedApplication& application, const WindowDriver& driver, const char* name,
                 const std::function<void(int)>& change) {
    constexpr int changes = 40;
    const LiveView& view = driver.workspace().view();
    driver.waitUntilIdle();
    application.longestEvent = 0;
    std::vector<double> seconds;
    for (int i = 0; i < changes; ++i) {
        const Stopwatch stopwatch;
        change(i);
        application.longestEvent = std::max(application.longestEvent, stopwatch.seconds());
        const auto isDrawn = [&] {
            const ScreenGrid& grid = view.results().picture.grid;
            return view.results().drawnScene.get() == &view.scene() && grid == view.viewport().grid();
        };
        while (!isDrawn()) {
            if (!view.results().problem.isEmpty())
                throw std::runtime_error(view.results().problem.toStdString());
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        QApplication::sendPostedEvents(nullptr, QEvent::UpdateRequest);
        seconds.push_back(stopwatch.seconds());
    }
    driver.waitUntilIdle();
    std::ranges::sort(seconds);
    std::printf("%-28s %8.1f %8.1f %8.1f\n", name, 1e3 * seconds[changes / 2],
                1e3 * seconds[changes * 95 / 100 - 1], 1e3 * application.longestEvent);
}

/// Prints the longest that the GUI thread is kept busy by showing, sorting, scrolling and selecting.
void timeMillionRows(TimedApplication& application, const WindowDriver& driver) {
    const auto dots = [] {
        return test::makeImage({.shape = {2000, 2000}},
                               [](int x, int y, PlaneIndex) { return x % 2 == 0 && y % 2 == 0 ? 200 : 0; });
    };
    const auto longestStall = [&](const char* name, const std::function<void()>& action) {
        application.longestEvent = 0;
        const Stopwatch stopwatch;
        action();
        const double own = stopwatch.seconds();
        driver.waitUntilIdle();
        std::printf("%-46s %8.1f\n", name, 1e3 * std::max(own, application.longestEvent));
    };
    longestStall("a million rows: showing", [&] {
        driver.workspace().openGenerated("Dots", dots, test::parsePipeline({"threshold", "measure"}));
    });
    auto* table = &driver.find<QTableView>("Results");
    longestStall("a million rows: sorting", [&] { table->sortByColumn(2, Qt::DescendingOrder); });
    longestStall("a million rows: scrolling", [&] { table->verticalScrollBar()->setValue(600000); });
    longestStall("a million rows: selecting", [&] { table->selectRow(600003); });
    if (table->model()->rowCount() != 1000000) throw std::runtime_error("the table lacks its rows");
}

void run(TimedApplication& application, const QString& device, int side) {
    const QTemporaryDir folder;
    saveImage(folder.filePath("first.tif"),
              *test::makeImage({.shape = {2048, 2048}, .type = SampleType::u16}, test::Content::scene));
    const Stopwatch sinceStart;
    const WindowDriver driver(device);
    driver.workspace().open({folder.filePath("first.tif")});
    driver.waitUntilIdle();
    std::printf("window, device and a 2048×2048 TIFF with its histogram: %.0f ms\n",
                1e3 * sinceStart.seconds());
    const auto scene = [side] {
        return test::makeImage({.shape = {side, side}, .type = SampleType::u16}, test::Content::scene);
    };
    driver.workspace().openGenerated("Benchmark", scene, {});
    driver.waitUntilIdle();
    driver.window().resize(driver.window().size() + QSize(1920, 1080) - driver.canvas().size());
    driver.waitUntilIdle();
    Document& document = driver.document();
    const LiveView& view = driver.workspace().view();

    std::printf("%s, %d×%d u16, in ms\n%-28s %8s %8s %8s\n",
                driver.workspace().devices().current()->name.c_str(), side, side, "", "median", "95%",
                "stall");
    timeChanges(application, driver, "contrast", [&](int i) {
        document.changeDisplay(
            [&](auto& display) { display.setLimits(0, document.source().info(), 0, Range{0, 200.0 + i}); });
    });
    timeChanges(application, driver, "zoom", [&](int i) {
        document.setViewpoint(view.viewport().zoomedTo(1080.0 / side * std::pow(1.05, i), {960, 540}));
    });
    document.setViewpoint({.zoom = 1920.0 / side * 1.1});
    timeChanges(application, driver, "pan",
                [&](int) { document.setViewpoint(view.viewport().pannedBy({1, 3})); });
    document.setViewpoint({});

    const auto timeParameter = [&](const char* name, const std::string& step,
                                   const std::function<double(int)>& value) {
        document.replaceSteps({parseStep(concat(step, value(-1)))}, {});
        timeChanges(application, driver, name,
                    [&](int i) { document.changeStep(0, parseStep(concat(step, value(i)))); });
    };
    // Each value is new, so that no result comes from the cache.
    timeParameter("median, radius 1 to 3", "median radius=", [](int i) { return 1.1 + i / 16.0; });
    timeParameter("median, radius 4 to 15", "median radius=", [](int i) { return 4.5 + i / 3.5; });
    timeParameter("bilateral, sigma_space 1.5",
                  "bilateral sigma_space=1.5 sigma_range=", [](int i) { return 10 + i; });
    timeParameter("rotate", "rotate angle=", [](int i) { return 2 + i; });
    timeParameter("threshold", "threshold method=manual min=", [](int i) { return 100 + i; });
    timeMillionRows(application, driver);
}

}  // namespace

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
    TimedApplication application(argc, argv);
    try {
        run(application, QApplication::arguments().value(1, "auto"),
            QApplication::arguments().value(2, "4096").toInt());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
