#include <QListWidget>
#include <QSignalSpy>

#include "tests/ui/window_test.hpp"
#include "ui/plot.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

/// Holds 33000 + x, far from either end of its type.
ImagePtr narrowRamp(const Calibration& calibration = {}) {
    return makeImage({.shape = {256, 200}, .type = SampleType::u16, .calibration = calibration},
                     [](int x, int, PlaneIndex) { return 33000 + x; });
}

/// Each plane is bright in one cell: its slice gives the column and its frame the row.
ImagePtr cells() {
    const ImageInfo info{.shape = {120, 90, 1, 4, 3}, .calibration = {{0.5, 0.5, 2}, "um", 1.5}};
    return makeImage(info, [](int x, int y, PlaneIndex plane) {
        return x / 30 == plane.slice && y / 30 == plane.frame ? 200 : 0;
    });
}

QPoint cell(int slice, int frame) {
    return {30 * slice + 15, 30 * frame + 12};
}

}  // namespace

class TestWindowView : public WindowTest {
    Q_OBJECT

private slots:
    void initTestCase_data() { addRealDeviceRows(); }
    void init() { startWindow(); }
    void cleanup() { app.reset(); }

    void automaticContrastShowsANarrowBand() {
        app->drop({saved("ramp.tif", narrowRamp())});
        for (const int x : {0, 64, 200, 255}) COMPARE_COLOR(app->colorAt({x, 100}), gray(x));
    }

    void contrastIsDraggedTypedAndReset() {
        app->drop({saved("ramp.tif", narrowRamp())});
        auto& plot = app->find<Plot>("Histogram");
        app->drag(plot, plot.positionOf({33255, 100}).toPoint(), plot.positionOf({33128, 100}).toPoint());
        QVERIFY(std::abs(app->text("Upper level").toInt() - 33128) <= 1);
        COMPARE_COLOR(app->colorAt({64, 100}), gray(128));

        app->type("Lower level", "33064");
        COMPARE_COLOR(app->colorAt({64, 100}), gray(0));
        app->click("Automatic contrast");
        COMPARE_COLOR(app->colorAt({64, 100}), gray(64));
        QVERIFY(!app->window().isWindowModified());
    }

    void aHalfTypedLevelDoesNotFollowToAnotherImage() {
        app->drop({saved("first.tif", narrowRamp()), saved("second.tif", narrowRamp())});
        app->answer("Open");
        QWidget& field = app->find("Upper level");
        app->click(field, field.rect().center());
        QTest::keyClicks(&field, "0");
        app->press(Qt::CTRL | Qt::Key_PageUp);
        app->click(app->canvas(), {5, 5});
        QCOMPARE(app->text("Upper level"), "33255");
    }

    void zoomKeepsThePixelUnderThePointerAndDraggingPans() {
        app->drop({saved("ramp.tif", narrowRamp())});
        const QPoint pointer = app->positionOf({70, 50});
        app->scroll(app->canvas(), pointer, 6);
        app->hover(app->canvas(), pointer);
        VERIFY_CONTAINS(app->text("Pixel"), "x 70  y 50");
        VERIFY_CONTAINS(app->text("Pixel"), "33070");

        const QPoint before = app->positionOf({70, 50});
        app->drag(app->canvas(), pointer, pointer + QPoint(90, 40));
        QCOMPARE(app->positionOf({70, 50}), before + QPoint(90, 40));
        COMPARE_COLOR(app->colorAt({70, 50}), gray(70));

        app->press(Qt::Key_F);
        QCOMPARE(app->positionOf({70, 50}), pointer);
    }

    void zoomingOutDoesNotAlias() {
        app->drop({saved("stripes.tif", makeImage({.shape = {5000, 4000}}, [](int x, int y, PlaneIndex) {
                             return (x + y) % 2 * 255;
                         }))});
        for (const QPoint pixel : {QPoint(2000, 2000), QPoint(2010, 1500), QPoint(4990, 3990)}) {
            QVERIFY(isNear(app->colorAt(pixel), gray(128), 4));
        }
        app->press(Qt::Key_1);
        COMPARE_COLOR(app->colorAt({2500, 2000}), gray(0));
        COMPARE_COLOR(app->colorAt({2501, 2000}), gray(255));
    }

    void slidersAndKeysGoThroughSlicesAndFrames() {
        app->drop({saved("cells.tif", cells())});
        app->dragSlider("Slice", 1);
        app->dragSlider("Frame", 0.5);
        QCOMPARE(app->text("Slice position"), "4 / 4  (6 µm)");
        QCOMPARE(app->text("Frame position"), "2 / 3  (1.5 s)");
        COMPARE_COLOR(app->colorAt(cell(3, 1)), gray(255));

        app->press(Qt::Key_Less);
        COMPARE_COLOR(app->colorAt(cell(3, 1)), gray(0));
        COMPARE_COLOR(app->colorAt(cell(2, 1)), gray(255));

        app->addStep("project");
        QVERIFY(app->findIfShown("Slice") == nullptr);
        for (int slice = 0; slice < 4; ++slice) COMPARE_COLOR(app->colorAt(cell(slice, 1)), gray(255));
    }

    void playbackShowsEveryFrameAndLoops() {
        app->drop({saved("cells.tif", cells())});
        const LiveView& view = app->workspace().view();
        std::vector<int> shown{0};
        QSignalSpy changes(&view, &LiveView::changed);
        connect(&view, &LiveView::changed, &changes, [&] {
            if (view.results().picture.grid.frame != shown.back())
                shown.push_back(view.results().picture.grid.frame);
        });
        QTest::mouseClick(&app->find("Play frames"), Qt::LeftButton);
        while (shown.size() < 5) QVERIFY(changes.wait(300'000));
        QCOMPARE(std::vector(shown.begin(), shown.begin() + 5), (std::vector{0, 1, 2, 0, 1}));
    }

    void channelsAddUpEachWithItsOwnContrast() {
        app->drop({saved("two.tif", makeImage({.shape = {100, 100, 2}, .type = SampleType::u16},
                                              [](int x, int y, PlaneIndex plane) {
                                                  return plane.channel == 0 ? (x < 50 ? 900 : 100)
                                                                            : (y < 50 ? 60000 : 20000);
                                              }))});
        COMPARE_COLOR(app->colorAt({25, 75}), QColor(Qt::green));
        COMPARE_COLOR(app->colorAt({75, 25}), QColor(Qt::magenta));
        COMPARE_COLOR(app->colorAt({25, 25}), gray(255));

        auto& list = app->find<QListWidget>("Channels");
        app->click(*list.viewport(), list.visualItemRect(list.item(1)).center());
        app->choose("Colours", "Red");
        app->type("Upper level", "100000");
        COMPARE_COLOR(app->colorAt({25, 25}), QColor(128, 255, 0));

        const QRect first = list.visualItemRect(list.item(0));
        app->click(*list.viewport(), {first.left() + 10, first.center().y()});
        COMPARE_COLOR(app->colorAt({25, 25}), QColor(128, 0, 0));
    }

    void aPhotographKeepsItsColoursAndShowsItsAlpha() {
        const std::array color{200, 120, 40, 255};
        app->drop({saved("rgba.tif", makeImage({.shape = {80, 80, 4}, .roles = {true, true}},
                                               [&](int x, int, PlaneIndex plane) {
                                                   return plane.channel == 3 && x >= 40
                                                              ? 0
                                                              : color.at(plane.channel);
                                               }))});
        COMPARE_COLOR(app->colorAt({20, 40}), QColor(200, 120, 40));
        COMPARE_COLOR(app->colorAt({60, 40}), gray(0x40));
    }

    void aFilesPaletteIsNeitherStretchedNorAveraged() {
        ImageInfo info{.shape = {3000, 3000}};
        info.appearance.palette.resize(256, 0x00ff00);
        info.appearance.palette[10] = info.appearance.palette[30] = 0xc02040;
        app->drop({saved("indexed.tif",
                         makeImage(info, [](int x, int, PlaneIndex) { return x % 2 == 0 ? 10 : 30; }))});
        QCOMPARE(app->text("Colours"), "From file");
        COMPARE_COLOR(app->colorAt({1500, 1500}), QColor(0xc02040));
        app->choose("Colours", "Gray");
        QVERIFY(isNear(app->colorAt({1500, 1500}), gray(128), 30));
    }

    void zeroIsWhiteWhereTheFileSaysSo() {
        ImageInfo info{.shape = {256, 200}};
        info.appearance.zeroIsWhite = true;
        app->drop({saved("film.tif", makeImage(info, [](int x, int, PlaneIndex) { return x; }))});
        COMPARE_COLOR(app->colorAt({55, 100}), gray(200));
    }

    void theScaleBarIsAsLongAsItSays() {
        const ImageInfo info{.shape = {400, 300}, .calibration = {{0.25, 0.25, 1}, "um"}};
        app->drop({saved("blank.tif", makeImage(info, [](int, int, PlaneIndex) { return 0; }))});
        app->press(Qt::Key_1);
        // A quarter of the picture is 25 µm, so the bar is 20 µm.
        QCOMPARE(longestWhiteRun(), 80);
        app->command("Scale Bar");
        QVERIFY(longestWhiteRun() < 20);
    }

    void calibrationIsTypedIn() {
        app->drop({saved("ramp.tif", narrowRamp())});
        app->addStep("median");
        app->showPanel("Information");
        QCOMPARE(app->text("Pixel size"), "Not set");
        app->click("Set Pixel Size");
        app->type("Pixel width", "0");
        VERIFY_CONTAINS(app->text("Problem"), "greater than 0");
        app->type("Pixel width", "0,5");
        QCOMPARE(app->text("Pixel size"), "0.5 × 0.5 µm");
        QCOMPARE(app->text("Extent"), "128 × 100 µm");

        app->type("Radius", "2um");
        QCOMPARE(app->text("Step error"), "");
    }

    void calibrationIsSetFromALine() {
        app->drop({saved("ramp.tif", narrowRamp({{3, 3, 1}, "mm"}))});
        app->press(Qt::Key_1);
        app->click("Scale from Line");
        app->drag(app->canvas(), app->positionOf({20, 30}), app->positionOf({140, 190}));
        app->type("Length", "50");
        app->showPanel("Information");
        QCOMPARE(app->text("Extent"), "64 × 50 mm");
        app->press(QKeySequence::Undo);
        QCOMPARE(app->text("Pixel size"), "3 × 3 mm");
    }

    void aSlowStepIsPreviewedAndThenExact() {
        app->drop({saved("stripes.tif", makeImage({.shape = {4000, 4000}}, [](int x, int, PlaneIndex) {
                             return x < 2000 || x % 3 == 0 ? 0 : 210;
                         }))});
        const LiveView& view = app->workspace().view();
        std::vector<Picture> pictures;
        const QObject context;
        connect(&view, &LiveView::changed, &context, [&](Aspects aspects) {
            if (aspects == Aspect::picture) pictures.push_back(view.results().picture);
        });
        app->document().addStep(parseStep("dilate radius=100 shape=square"));
        app->waitUntilIdle();
        QVERIFY(view.isPictureCurrent());
        // A GPU gets a preview only once it has proved slow.
        QCOMPARE(pictures.front().isPreview, app->workspace().devices().current()->kind == DeviceKind::cpu);
        for (const Picture& picture : pictures) {
            const auto levelAt = [&](int x) {
                return qGray(picture.image.pixel(static_cast<int>(x / picture.grid.x.step), 100));
            };
            QVERIFY(levelAt(1880) == 0 && levelAt(1920) > 200);
        }
    }

    void slowWorkIsStoppedAndResumed() {
        app->drop({saved("noise.tif",
                         makeImage({.shape = {4000, 4000}, .type = SampleType::u16}, Content::noise))});
        app->document().addStep(parseStep("bilateral sigma_space=120 sigma_range=9000"));
        QCoreApplication::processEvents();
        app->press(Qt::Key_Escape);
        VERIFY_CONTAINS(app->workspace().view().results().problem, "Stopped");
        app->press(QKeySequence::Undo);
        QCOMPARE(app->workspace().view().results().problem, "");
    }

private:
    int longestWhiteRun() const {
        const QImage shown = app->canvas().grab().toImage();
        int longest = 0;
        for (int y = 0; y < shown.height(); ++y) {
            for (int x = 0, run = 0; x < shown.width(); ++x) {
                run = qGray(shown.pixel(x, y)) > 200 ? run + 1 : 0;
                longest = std::max(longest, run);
            }
        }
        return longest;
    }
};

QTEST_MAIN(TestWindowView)
#include "test_window_view.moc"
