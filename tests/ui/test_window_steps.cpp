#include <QAbstractItemModelTester>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QSignalSpy>
#include <QSlider>
#include <set>

#include "compute/ops/registry.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/model/step_list_model.hpp"
#include "ui/model/wording.hpp"
#include "ui/plot.hpp"
#include "ui/step_list.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

constexpr QPoint speck(22, 42);
constexpr QPoint darkSide(40, 30);
constexpr QPoint brightSide(100, 30);
constexpr QPoint onEdge(64, 30);

/// Dark on the left and bright on the right, with a bright speck of 5×5 pixels.
ImagePtr halves() {
    return makeImage({.shape = {128, 96}, .type = SampleType::u16}, [](int x, int y, PlaneIndex) {
        return x >= 64 || (std::abs(x - speck.x()) <= 2 && std::abs(y - speck.y()) <= 2) ? 3000 : 1000;
    });
}

}  // namespace

class TestWindowSteps : public WindowTest {
    Q_OBJECT

private slots:
    void initTestCase_data() { addRealDeviceRows(); }

    void init() {
        startWindow();
        app->drop({saved("halves.tif", halves())});
        auto& list = app->find<QListView>("Steps");
        new QAbstractItemModelTester(list.model(), &list);
    }

    void cleanup() { app.reset(); }

    void sliderChangesThePictureAndIsOneUndo() {
        app->addStep("despeckle");
        app->type("Radius", "1");
        COMPARE_COLOR(app->colorAt(speck), gray(255));

        app->dragSlider("Radius", 0.5);
        QVERIFY(app->text("Radius").toDouble() >= 4);
        COMPARE_COLOR(app->colorAt(speck), gray(0));
        COMPARE_COLOR(app->colorAt(brightSide), gray(255));

        app->press(QKeySequence::Undo);
        QCOMPARE(app->text("Radius"), "1");
        COMPARE_COLOR(app->colorAt(speck), gray(255));
        app->press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        COMPARE_COLOR(app->colorAt(speck), gray(0));
    }

    void picturesArriveDuringADrag() {
        app->addStep("gaussian");
        QWidget& slider = app->find<QSlider>("Sigma");
        QSignalSpy changes(&app->workspace().view(), &LiveView::changed);
        std::set<qint64> pictures;
        app->drag(slider, {20, 9}, {200, 9}, [&] {
            const qint64 before = app->workspace().view().results().picture.image.cacheKey();
            while (app->workspace().view().results().picture.image.cacheKey() == before)
                QVERIFY(changes.wait(300'000));
            pictures.insert(app->workspace().view().results().picture.image.cacheKey());
        });
        QCOMPARE(pictures.size(), 6);
    }

    void typedNumbersTakeEitherDecimalMark() {
        app->addStep("gaussian");
        app->type("Sigma", "1,5");
        QCOMPARE(steps(), "gaussian sigma=1.5");
        app->type("Sigma", " 2.5 ");
        QCOMPARE(steps(), "gaussian sigma=2.5");
        app->type("Sigma", "1,000");
        QCOMPARE(steps(), "gaussian sigma=2.5");
    }

    void aValueOutOfRangeIsRefusedInPlace() {
        app->addStep("median");
        app->type("Radius", "4");
        app->type("Radius", "-3");
        QCOMPARE(steps(), "median radius=4");
        QCOMPARE(app->text("Radius"), "4");
        const QList<QLabel*> labels = app->window().findChildren<QLabel*>();
        QVERIFY(std::ranges::any_of(labels, [](const QLabel* label) {
            return label->isVisible() && label->text().contains("radius cannot be \"-3\"");
        }));
    }

    void aFailingStepShowsItsMessageAndTheResultBefore() {
        app->addStep("invert");
        app->addStep("median");
        app->type("Radius", "2um");
        VERIFY_CONTAINS(app->text("Step error"), "calibrat");
        QVERIFY(rowData(2, StepListModel::failsRole).toBool());
        COMPARE_COLOR(app->colorAt(darkSide), gray(255));

        app->press(QKeySequence::Save);
        app->answerFileDialog(pathOf("out.tif"));
        VERIFY_CONTAINS(app->text("Message"), "step 2 (median)");
        QVERIFY(!QFile::exists(pathOf("out.tif")));

        app->type("Radius", "2");
        QCOMPARE(app->text("Step error"), "");
    }

    void anyStepCanBeViewedOrLaidOverTheSource() {
        app->addStep("sobel");
        COMPARE_COLOR(app->colorAt(onEdge), gray(255));
        COMPARE_COLOR(app->colorAt(brightSide), gray(0));
        VERIFY_CONTAINS(rowData(1, StepListModel::timeRole).toString(), "s");

        app->selectStep(0);
        COMPARE_COLOR(app->colorAt(brightSide), gray(255));
        app->click(app->stepList(), StepList::overlayButtonIn(app->stepRow(1)).center());
        app->choose("Overlay colour", "Cyan");
        app->dragSlider("Opacity", 1);
        COMPARE_COLOR(app->colorAt(onEdge), QColor(0x2ee6ff));
        COMPARE_COLOR(app->colorAt(brightSide), gray(255));
        COMPARE_COLOR(app->colorAt(darkSide), gray(0));
    }

    void anOverlayTakesTheSourceThroughItsWarps() {
        app->addStep("flip");
        app->addStep("sobel");
        app->command("Show as Overlay");
        COMPARE_COLOR(app->colorAt(darkSide), gray(255));
        COMPARE_COLOR(app->colorAt(brightSide), gray(0));
    }

    void stepsAreReorderedDisabledDuplicatedAndRemoved() {
        for (const char* words : {"median", "sobel", "invert"}) app->addStep(words);
        app->drag(app->stepList(), app->stepRow(3).center(), app->stepRow(1).center());
        QCOMPARE(steps(), "invert | median | sobel");
        COMPARE_COLOR(app->colorAt(darkSide), gray(255));

        app->click(app->stepList(), StepList::checkBoxIn(app->stepRow(1)).center());
        COMPARE_COLOR(app->colorAt(darkSide), gray(0));
        app->press(Qt::Key_Space);
        app->press(Qt::CTRL | Qt::Key_D);
        app->press(Qt::ALT | Qt::Key_Down);
        QCOMPARE(steps(), "invert | median | invert | sobel");
        app->press(Qt::Key_Delete);
        QCOMPARE(steps(), "invert | median | sobel");

        for (int edit = 0; edit < 6; ++edit) app->press(QKeySequence::Undo);
        QCOMPARE(steps(), "median | sobel | invert");
    }

    void anEarlierStepIsChosenAsInputAndFollowedWhenRenamed() {
        for (const char* words : {"median", "sobel", "invert"}) app->addStep(words);
        app->click("More options");
        app->choose("Input", "1. Median");
        QCOMPARE(steps(), "median id=median | sobel | invert input=median");
        COMPARE_COLOR(app->colorAt(darkSide), gray(255));

        app->selectStep(1);
        app->click("More options");
        app->type("Id", "clean");
        QCOMPARE(steps(), "median id=clean | sobel | invert input=clean");
    }

    void parametersForMissingDimensionsStartOutOfSight() {
        app->addStep("gaussian");
        QVERIFY(app->findIfShown("Sigma z") == nullptr);
        app->addStep("threshold");
        QVERIFY(app->findIfShown("Channel") == nullptr);

        app->drop({saved("stack.tif", makeImage({.shape = {20, 20, 2, 3}}, Content::scene))});
        app->addStep("gaussian");
        QVERIFY(app->findIfShown("Sigma z") != nullptr);
        app->addStep("threshold");
        QVERIFY(app->findIfShown("Channel") != nullptr);
    }

    void autoShowsWhatItCameTo() {
        app->addStep("histogram");
        QCOMPARE(app->find<QLineEdit>("Max").placeholderText(), "3000");
        app->click("Automatic Max");
        QCOMPARE(steps(), "histogram max=3000");
    }

    void theHistogramFollowsTheStep() {
        const PlotData& data = app->find<Plot>("Histogram").data();
        QCOMPARE(data.series.front().y.front(), 64 * 96 - 25);
        QCOMPARE(data.series.front().y.back(), 64 * 96 + 25);
        QCOMPARE(data.series.back().y.at(1), 100.0 * (64 * 96 - 25) / (128 * 96));
        QCOMPARE(data.series.back().y.back(), 100);

        app->addStep("median");
        app->type("Radius", "5");
        QCOMPARE(data.series.front().y.front(), 64 * 96);
    }

    void everyOperationHasAFormThatFitsItsPanel() {
        const int panelWidth = app->stepList().width();
        for (const Operation& operation : allOperations()) {
            // Switched off, so that there is nothing to compile.
            app->document().replaceSteps({parseStep(operation.name + " enabled=false")}, "Load");
            app->waitUntilIdle();
            app->click("More options");
            for (const Parameter& parameter : operation.parameters) {
                const QWidget& control = app->find(asTitle(parameter.name));
                QVERIFY2(control.mapTo(&app->window(), control.rect().topRight()).x() < panelWidth,
                         parameter.name.c_str());
            }
        }
    }

private:
    QVariant rowData(int row, int role) const {
        return app->find<QListView>("Steps").model()->index(row, 0).data(role);
    }
};

QTEST_MAIN(TestWindowSteps)
#include "test_window_steps.moc"
