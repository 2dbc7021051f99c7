#include <QAbstractButton>
#include <QSignalSpy>
#include <QTableView>

#include "tests/ui/window_test.hpp"
#include "ui/batch/batch_queue.hpp"

using namespace reticle;
using namespace reticle::test;

class TestWindowBatch : public WindowTest {
    Q_OBJECT

    using State = BatchQueue::State;

    static ImagePtr spots(int count) {
        return makeImage({.shape = {80, 40}}, [count](int x, int y, PlaneIndex) {
            return x < 8 * count && x % 8 >= 4 && y / 4 == 2 ? 200 : 10;
        });
    }

    /// Fills the folder "plate", and opens its first image with steps that count the spots.
    void tune(int fileCount) {
        QDir().mkpath(pathOf("plate"));
        for (int i = 1; i <= fileCount; ++i) saved(QString("plate/%1.tif").arg(i), spots(1 + (i - 1) % 9));
        app->workspace().open({pathOf("plate/1.tif")},
                              parsePipeline({"threshold", "label", "measure columns=area"}));
        app->waitUntilIdle();
    }

    BatchQueue& queue() const { return *app->window().findChild<BatchQueue*>(); }

    void waitFor(State state) const {
        while (queue().state() != state) QVERIFY(QSignalSpy(&queue(), &BatchQueue::changed).wait(300'000));
        app->waitUntilIdle();
    }

    QString column(int index) const {
        QStringList cells;
        for (int row = 0; row < queue().rowCount(); ++row)
            cells << queue().index(row, index).data().toString();
        return cells.join(' ');
    }

    /// Presses Pause as soon as it can be pressed.
    void runPaused() {
        const auto pause = [this] { app->window().findChild<BatchQueue*>()->setPaused(true); };
        connect(&queue(), &BatchQueue::started, this, pause, Qt::SingleShotConnection);
        app->drop({pathOf("plate")});
        app->answer("Run Batch");
        waitFor(State::paused);
    }

private slots:
    void initTestCase_data() { addRealDeviceRows(); }
    void init() { startWindow(); }
    void cleanup() { app.reset(); }

    void batchesADroppedFolder() {
        tune(3);
        written("plate/2.tif", "II*");
        written("plate/notes.txt", "text");
        app->drop({pathOf("plate")});
        QCOMPARE(app->text("Steps to run"), "The steps of 1.tif");
        app->click("Overlay pictures");
        app->answer("Run Batch");
        waitFor(State::idle);
        QCOMPARE(column(BatchQueue::stateColumn), "Done Failed Done");
        QCOMPARE(column(BatchQueue::objectsColumn), "1  3");
        QVERIFY(!column(BatchQueue::errorColumn).trimmed().isEmpty());
        VERIFY_CONTAINS(app->text("Batch status"), "2 of 3 done · 1 failed · 1 skipped");
        QCOMPARE(QDir(pathOf("plate-results")).entryList(QDir::Files).join(' '),
                 "1.png 1.tif 3.png 3.tif reticle-batch.json summary.csv table.csv");

        QFile::remove(pathOf("plate/2.tif"));
        saved("plate/2.tif", spots(1));
        app->click("Retry");
        waitFor(State::idle);
        QCOMPARE(queue().progress().kept, 2U);
        QCOMPARE(contentsOf(pathOf("plate-results/table.csv")),
                 "file,label,area\n1.tif,1,16\n2.tif,1,16\n3.tif,1,16\n3.tif,2,16\n3.tif,3,16\n");
        QVERIFY(!app->find("Retry").isEnabled());
    }

    void opensAClickedFileWithTheBatchsSteps() {
        tune(2);
        const QString tuned = steps();
        app->drop({pathOf("plate/1.tif"), pathOf("plate/2.tif")});
        app->answer("Run Batch");
        waitFor(State::idle);
        app->document().removeStep(2);
        auto& list = app->find<QTableView>("Batch files");
        for (int click = 0; click < 2; ++click)
            app->click(*list.viewport(), list.visualRect(queue().index(1, 0)).center());
        QCOMPARE(app->document().title(), "2.tif");
        QCOMPARE(steps(), tuned);
        QCOMPARE(app->workspace().documents().size(), 2U);
    }

    void pausesCancelsAndGoesOn() {
        tune(200);
        runPaused();
        app->addStep("flip");
        QVERIFY(queue().progress().ended < 200);
        app->click("Cancel");
        waitFor(State::idle);
        VERIFY_CONTAINS(column(BatchQueue::stateColumn), "Not run");
        QVERIFY(!QFile::exists(pathOf("plate-results/table.csv")));
        app->click("Retry");
        waitFor(State::idle);
        VERIFY_CONTAINS(app->text("Batch status"), "200 of 200 done");
    }

    void asksBeforeQuitting() {
        tune(200);
        runPaused();
        QVERIFY(!app->window().close());
        app->answer("Cancel");
        app->click("Continue");
        waitFor(State::idle);
        QCOMPARE(queue().progress().ended, 200U);
        QVERIFY(app->window().close());
    }

    void staysOpenWhenRefused() {
        tune(2);
        QDir().mkpath(pathOf("old"));
        written("old/2.tif", "precious");
        app->drop({pathOf("plate")});
        app->type("Results folder", pathOf("old"));
        waitFor(State::idle);
        QVERIFY(
            app->text("Why the batch cannot run").endsWith("2.tif: already exists. Choose another folder"));
        QCOMPARE(contentsOf(pathOf("old/2.tif")), "precious");
        app->answer("Open as Stack");
        QCOMPARE(app->document().source().info().shape.slices, 2);
    }
};

QTEST_MAIN(TestWindowBatch)
#include "test_window_batch.moc"
