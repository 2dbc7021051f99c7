#include <QDir>
#include <QDockWidget>
#include <QLabel>
#include <QProcess>
#include <QSettings>

#include "io/pipeline_file.hpp"
#include "tests/ui/window_test.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

/// Its top half is bright.
ImagePtr bands(int bright = 4000) {
    return makeImage({.shape = {96, 64}, .type = SampleType::u16},
                     [=](int, int y, PlaneIndex) { return y < 32 ? bright : 100; });
}

constexpr QPoint top(48, 16);

}  // namespace

class TestWindowFiles : public WindowTest {
    Q_OBJECT

private slots:
    void initTestCase_data() { addRealDeviceRows(); }
    void init() { startWindow(); }
    void cleanup() { app.reset(); }

    void opensByDialogWithItsNameInTheTitle() {
        app->open(saved("<b>a & b.tif", bands()));
        QVERIFY(app->window().windowTitle().startsWith("<b>a & b.tif"));
        COMPARE_COLOR(app->colorAt(top), gray(255));
        COMPARE_COLOR(app->colorAt({48, 48}), gray(0));
        app->showPanel("Information");
        QCOMPARE(app->text("File"), "<b>a & b.tif");
        QCOMPARE(app->find<QLabel>("File").textFormat(), Qt::PlainText);
    }

    void badFilesAreNamedAndChangeNothing() {
        app->drop({saved("good.tif", bands())});
        app->addStep("flip");
        const Document* open = &app->document();
        app->drop({written("empty.tif", {}), written("cut.tif", contentsOf(pathOf("good.tif")).left(200)),
                   pathOf("gone.tif")});
        app->answer("Open");
        for (const char* name : {"empty.tif", "cut.tif", "gone.tif"})
            VERIFY_CONTAINS(app->text("Message"), name);

        app->drop({written("steps.json", R"({"version": 1, "steps": [{"op": "sparkle"}]})")});
        VERIFY_CONTAINS(app->text("Message"), "sparkle");
        QCOMPARE(&app->document(), open);
        QCOMPARE(steps(), "flip");
        COMPARE_COLOR(app->colorAt(top), gray(255));
    }

    void savesTheResultWithStepsThatCanBeRestored() {
        app->drop({saved("in.tif", bands())});
        app->addStep("median");
        app->type("Radius", "3");
        app->addStep("flip");
        app->choose("Axis", "y");
        QVERIFY(app->window().isWindowModified());
        app->press(QKeySequence::Save);
        app->answerFileDialog(pathOf("out"));
        QVERIFY(!app->window().isWindowModified());

        std::vector<double> expected = samplesOf(*bands());
        std::ranges::reverse(expected);
        QCOMPARE(samplesOf(*HostImage::copyOf(*openImage(pathOf("out.tif")))), expected);

        app->drop({pathOf("out.tif")});
        QCOMPARE(steps(), "");
        app->drop({pathOf("in.tif")});
        app->click("Restore steps");
        QCOMPARE(steps(), "median radius=3 | flip axis=y");
    }

    void anOpenImagesFileIsNeverReplaced() {
        QVERIFY(QDir().mkdir(pathOf("scan")));
        for (const char* name : {"in.tif", "other.tif", "closed.tif", "scan/1.tif", "scan/2.tif"})
            saved(name, bands());
        const QByteArray original = contentsOf(pathOf("in.tif"));
        QVERIFY(QFile::link(pathOf("in.tif"), pathOf("link.csv")));
        app->workspace().open({pathOf("other.tif"), pathOf("scan"), pathOf("in.tif")});
        app->waitUntilIdle();
        app->addStep("invert");
        app->press(Qt::Key_M);

        const auto replace = [&](const QString& command, const QString& name) {
            app->command(command);
            // The dialog asks from an event loop of its own, before the key press returns.
            QMetaObject::invokeMethod(this, [&] { app->answer("Yes"); }, Qt::QueuedConnection);
            app->answerFileDialog(pathOf(name));
            return contentsOf(pathOf(name)) != original;
        };
        for (const char* name : {"in.tif", "other.tif", "scan/2.tif"}) {
            QVERIFY2(!replace("Save Result", name), name);
            VERIFY_CONTAINS(app->text("Message"), QFileInfo(name).fileName() + " is the original");
        }
        QVERIFY(!replace("Export View", "in.tif"));
        QVERIFY(!replace("Save Table", "link.csv"));
        QVERIFY(replace("Save Result", "closed.tif"));
    }

    void aFormatThatCannotHoldTheResultIsRefused() {
        app->drop({saved("in.tif", bands())});
        app->addStep("sobel");
        app->press(QKeySequence::Save);
        app->answerFileDialog(pathOf("out.png"));
        VERIFY_CONTAINS(app->text("Message"), "convert");
        QVERIFY(!QFile::exists(pathOf("out.png")));
        QVERIFY(app->window().isWindowModified());
    }

    void exportsTheView() {
        app->drop({saved("in.tif", bands())});
        app->choose("Colours", "Green");
        app->press(Qt::Key_1);
        app->command("Export View");
        app->answerFileDialog(pathOf("view.tif"));
        const ImagePtr view = HostImage::copyOf(*openImage(pathOf("view.tif")));
        QCOMPARE(view->info().shape, (Shape{96, 64, 3}));
        QVERIFY(sampleAt(*view, 5, 31, {1}) == 255 && sampleAt(*view, 5, 31, {0}) == 0 &&
                sampleAt(*view, 5, 32, {1}) == 0);
    }

    void eachTabHasItsOwnStepsAndHistory() {
        app->drop({saved("first.tif", bands()), saved("second.tif", bands(50))});
        app->answer("Open");
        COMPARE_COLOR(app->colorAt(top), gray(0));
        app->addStep("flip");
        app->press(Qt::CTRL | Qt::Key_PageUp);
        QCOMPARE(app->document().title(), "first.tif");
        COMPARE_COLOR(app->colorAt(top), gray(255));
        app->press(QKeySequence::Undo);
        app->press(Qt::CTRL | Qt::Key_W);
        QCOMPARE(app->document().title(), "second.tif");
        QCOMPARE(steps(), "flip");
    }

    void unsavedStepsAreAskedAbout() {
        app->drop({saved("first.tif", bands())});
        app->addStep("flip");
        app->drop({saved("second.tif", bands())});
        app->addStep("invert");

        app->press(Qt::CTRL | Qt::Key_Q);
        app->answer("Cancel");
        QCOMPARE(app->workspace().documents().size(), 2);

        app->press(Qt::CTRL | Qt::Key_Q);
        app->answer("Save Steps");
        app->answerFileDialog(pathOf("steps.json"));
        QCOMPARE(loadPipeline(pathOf("steps.json")), parsePipeline({"flip"}));
        QVERIFY(app->window().isVisible());
        app->answer("Discard");
        QVERIFY(!app->window().isVisible());
    }

    void aFolderOpensAsAStack() {
        QVERIFY(QDir().mkdir(pathOf("scan")));
        for (const int number : {1, 2, 10}) saved(QString("scan/%1.tif").arg(number), bands(1000 + number));
        app->drop({pathOf("scan")});
        app->answer("Open as Stack");
        app->press(Qt::Key_Greater);
        app->hover(app->canvas(), app->positionOf(top));
        VERIFY_CONTAINS(app->text("Pixel"), "1010");
    }

    void theDeviceSwitchesLiveAndIsRemembered() {
        app->drop({saved("in.tif", bands())});
        app->addStep("invert");
        const std::vector<DeviceInfo> devices = app->workspace().devices().survey().devices;
        const QString other = QString::fromStdString(
            devices.front().id == deviceId().toStdString() ? devices.back().id : devices.front().id);
        const qint64 before = app->workspace().view().results().picture.image.cacheKey();
        app->choose("Device", other);
        QVERIFY(app->workspace().view().results().picture.image.cacheKey() != before);
        COMPARE_COLOR(app->colorAt(top), gray(0));

        QCOMPARE(QSettings().value("device").toString(), other);
        app->restart();
        VERIFY_CONTAINS(app->text("Device"), other);
    }

    void aMissingDeviceIsNamedAndAnotherTaken() {
        app->restart("opencl:99");
        VERIFY_CONTAINS(app->text("Message"), "opencl:99");
        app->drop({saved("in.tif", bands())});
        COMPARE_COLOR(app->colorAt(top), gray(255));
    }

    void withoutAnyDeviceTheWindowSaysWhatToInstall() {
        // Drivers are found once for each process, so this runs again in one that has none.
        if (!qEnvironmentVariableIsSet("RETICLE_TEST_WITHOUT_DRIVERS")) {
            QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
            environment.insert("RETICLE_TEST_WITHOUT_DRIVERS", "1");
            environment.insert("RETICLE_TEST_DEVICES", "auto");
            environment.insert("OCL_ICD_VENDORS", pathOf({}));
            environment.insert("CUDA_VISIBLE_DEVICES", "");
            environment.remove("OCL_ICD_FILENAMES");
            QProcess child;
            child.setProcessEnvironment(environment);
            child.start(QCoreApplication::applicationFilePath(), {QTest::currentTestFunction()});
            QVERIFY(child.waitForFinished(-1));
            QVERIFY2(child.exitStatus() == QProcess::NormalExit && child.exitCode() == 0, child.readAll());
            return;
        }
        QVERIFY(app->text("Message").contains("install", Qt::CaseInsensitive));
        app->drop({saved("in.tif", bands())});
        app->addStep("median");
        QVERIFY(app->workspace().view().results().problem.contains("install", Qt::CaseInsensitive));
    }

    void recentFilesPanelsAndThemeAreRemembered() {
        app->drop({saved("in.tif", bands())});
        app->command("Light Theme");
        app->window().findChild<QDockWidget*>("histogram")->close();
        app->press(Qt::CTRL | Qt::Key_Q);

        app->restart(deviceId());
        app->click("in.tif");
        COMPARE_COLOR(app->colorAt(top), gray(255));
        QVERIFY(app->canvas().grab().toImage().pixelColor(0, 0).lightness() > 128);
        QVERIFY(app->findIfShown("Histogram") == nullptr);
        app->press(Qt::Key_H);
        QVERIFY(app->findIfShown("Histogram") != nullptr);
    }

    void theWindowFitsASmallScreen() {
        app->drop({saved("in.tif", bands())});
        app->press(Qt::Key_M);
        app->drop({pathOf(QString(200, 'x') + ".tif")});
        const QSize least = app->window().minimumSizeHint();
        QVERIFY2(least.width() <= 1280 && least.height() <= 720, QTest::toString(least));
    }

    void theSampleShowsItsEdgesOverTheSource() {
        app->command("Open Sample");
        const Scene& scene = app->workspace().view().scene();
        QCOMPARE(scene.layers.size(), 2);
        QCOMPARE(scene.overlayLayer()->node->step.id, "edges");
        QVERIFY(!app->workspace().view().results().picture.image.allGray());
    }
};

QTEST_MAIN(TestWindowFiles)
#include "test_window_files.moc"
