#include <QAbstractItemModelTester>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QTableView>
#include <numeric>

#include "io/recipes.hpp"
#include "tests/ui/window_test.hpp"
#include "ui/plot.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

// In the order of their labels, with the levels 100, 150 and 200.
constexpr std::array squares{QRect(10, 20, 20, 20), QRect(50, 22, 40, 40), QRect(110, 50, 10, 10)};

Exact levelAt(int x, int y) {
    for (int i = 0; i < 3; ++i) {
        if (squares.at(i).contains(x, y)) return 100 + 50 * i;
    }
    return 0;
}

ImagePtr field() {
    return makeImage({.shape = {150, 100}, .calibration = {{0.5, 0.5, 1}, "um"}},
                     [](int x, int y, PlaneIndex) { return levelAt(x, y); });
}

bool isColored(const QColor& color) {
    return color.hsvSaturation() > 10;
}

}  // namespace

class TestWindowObjects : public WindowTest {
    Q_OBJECT

private slots:
    void initTestCase_data() { addRealDeviceRows(); }
    void init() { startWindow(); }
    void cleanup() { app.reset(); }

    void aThresholdIsDraggedOnTheHistogram() {
        app->drop({saved("field.tif", field())});
        app->press(Qt::SHIFT | Qt::Key_T);
        QCOMPARE(coloredSquares(), "123");
        QVERIFY(!isColored(app->colorAt({140, 30})));

        auto& plot = app->find<Plot>("Histogram");
        const auto at = [&](double level) { return plot.positionOf({level, 100}).toPoint(); };
        QStringList seen;
        app->drag(plot, at(20), at(175), [&] {
            app->waitUntilIdle();
            if (!seen.contains(coloredSquares())) seen << coloredSquares();
        });
        QCOMPARE(seen, (QStringList{"123", "23", "3"}));
        QCOMPARE(app->text("Method"), "manual");

        app->press(QKeySequence::Undo);
        QCOMPARE(steps(), "threshold");
        app->drag(plot, at(200), at(170));
        QCOMPARE(coloredSquares(), "12");
        app->choose("Method", "otsu");
        QCOMPARE(steps(), "threshold");
    }

    void aThresholdReadsTheActiveChannel() {
        app->drop({saved("two.tif", makeImage({.shape = {150, 100, 2}}, [](int x, int y, PlaneIndex plane) {
                             return plane.channel * levelAt(x, y);
                         }))});
        app->find("Channels").setFocus();
        app->press(Qt::Key_Down);
        app->click("Threshold");
        QCOMPARE(steps(), "threshold channel=2");
        QCOMPARE(app->find<Plot>("Histogram").data().series.front().y.back(), 100);
    }

    void labelsShowAsOutlinesOrColours() {
        measure(field());
        QCOMPARE(coloredSquares(), "123");
        app->dragSlider("Opacity", 0);
        QCOMPARE(coloredSquares(), "");
        app->press(Qt::Key_1);
        QVERIFY(isColored(app->colorAt(squares[1].topLeft())));
        QVERIFY(app->colorAt(squares[0].topRight()) != app->colorAt(squares[1].topLeft()));
        app->click("Outlines");
        QVERIFY(!isColored(app->colorAt(squares[1].topLeft())));
    }

    void labelsAreNumberedAndColouredByAMeasurement() {
        measure(field());
        app->choose("Colour by", "area");
        app->dragSlider("Opacity", 1);
        COMPARE_COLOR(app->colorAt(squares[1].center()), QColor(0xfde725));
        COMPARE_COLOR(app->colorAt(squares[2].center()), QColor(0x440154));

        const QRect middle(app->positionOf(squares[2].center()) - QPoint(6, 6), QSize(16, 16));
        const QImage before = app->canvas().grab(middle).toImage();
        app->click("Numbers");
        QVERIFY(app->canvas().grab(middle).toImage() != before);
    }

    void theTableIsSummarisedAndSorted() {
        measure(field());
        new QAbstractItemModelTester(table().model(), &table());
        QCOMPARE(app->text("Summary"), "3 objects  ·  mean area 175 µm²  ·  area fraction 14%");
        QCOMPARE(table().model()->headerData(1, Qt::Horizontal), "area (µm²)");
        sortBy(1);
        QCOMPARE(column(1), (QStringList{"25", "100", "400"}));
        sortBy(1);
        QCOMPARE(column(0), (QStringList{"2", "1", "3"}));

        app->selectStep(1);
        app->type("Lower level", "120");
        QCOMPARE(column(1), (QStringList{"400", "25"}));
    }

    void rowsAndObjectsSelectEachOther() {
        measure(field());
        sortBy(1);
        const QColor plain = app->colorAt(squares[0].center());
        app->click(app->canvas(), app->positionOf(squares[0].center()));
        QCOMPARE(table().selectionModel()->selectedRows().value(0).data(), "1");
        QVERIFY(app->colorAt(squares[0].center()).lightness() > plain.lightness() + 20);

        app->selectStep(0);
        clickRow(0);
        QCOMPARE(app->document().display().selectedObject->label, 3);
        QCOMPARE(app->colorAt(squares[0].center()), plain);
        COMPARE_COLOR(app->colorAt(squares[2].center()), gray(255));

        app->click(app->canvas(), app->positionOf({140, 30}));
        QVERIFY(!table().selectionModel()->hasSelection());
    }

    void aRowLeadsToItsPlane() {
        measure(makeImage({.shape = {150, 100, 1, 3}}, [](int x, int y, PlaneIndex plane) {
            return squares.at(plane.slice).contains(x, y) ? 200 : 0;
        }));
        clickRow(2);
        QCOMPARE(app->text("Slice position"), "3 / 3");
        app->dragSlider("Slice", 0);
        app->click(app->canvas(), app->positionOf(squares[0].center()));
        QCOMPARE(table().currentIndex().row(), 0);
    }

    void theTableIsCopiedAndSaved() {
        measure(field());
        app->type("Columns", "area,mean");
        sortBy(1);
        app->click("Copy");
        const QStringList lines = QGuiApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 4);
        QVERIFY2(lines[0].startsWith("label\tarea\tmean") && lines[1].startsWith("3\t25\t200"),
                 qPrintable(lines.join('\n')));

        clickRow(1);
        clickRow(2, Qt::ShiftModifier);
        app->press(QKeySequence::Copy);
        QCOMPARE(QGuiApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts),
                 (QStringList{lines[0], lines[2], lines[3]}));

        app->click("Save Table");
        app->answerFileDialog(pathOf("objects"));
        VERIFY_CONTAINS(contentsOf(pathOf("objects.csv")), "\n2,400,150");
    }

    void columnsPlotAsAHistogramOrAgainstEachOther() {
        measure(field());
        const PlotData& data = app->find<Plot>("Plot").data();
        QCOMPARE(std::reduce(data.series.front().y.begin(), data.series.front().y.end()), 3);
        QVERIFY(data.x.min <= 25 && data.x.max >= 400);

        app->choose("Vertical axis", "mean");
        QCOMPARE(data.series.front().x, (std::vector<double>{100, 400, 25}));
        QCOMPARE(data.series.front().y, (std::vector<double>{100, 150, 200}));
        auto& plot = app->find<Plot>("Plot");
        const QImage shown = plot.grab().toImage();
        QVERIFY(shown.pixelColor(plot.positionOf({400, 150}).toPoint()).blue() > 150);
        QVERIFY(shown.pixelColor(plot.positionOf({400, 110}).toPoint()).blue() < 100);
    }

    void anEmptyFieldHasNoObjects() {
        measure(makeImage({.shape = {150, 100}}, Content::constant));
        QCOMPARE(app->text("Summary"), "0 objects");
    }

    void aMillionObjectsAreListedSortedAndPlotted() {
        measure(makeImage({.shape = {2000, 2000}},
                          [](int x, int y, PlaneIndex) { return x % 2 == 0 && y % 2 == 0 ? 200 : 0; }));
        VERIFY_CONTAINS(app->text("Summary"), "1000000 objects");
        sortBy(0);
        sortBy(0);
        QCOMPARE(table().model()->index(0, 0).data(), "1000000");
        app->choose("Vertical axis", "y (px)");
        app->press(Qt::Key_1);
        app->click(app->canvas(), app->positionOf({1000, 1000}));
        QCOMPARE(table().currentIndex().siblingAtColumn(0).data(), "500501");
    }

    void everyRecipeRunsOnItsSampleFromTheStartPage() {
        for (const Recipe& recipe : allRecipes()) {
            app->showPanel("Start");
            const QWidget& card = app->find(QString::fromStdString(recipe.title));
            QCOMPARE(card.visibleRegion().boundingRect(), card.rect());
            app->click(QString::fromStdString(recipe.title));
            QCOMPARE(app->document().pipeline(), recipe.pipeline);
            QVERIFY2(!app->document().error() && app->text("Message").isEmpty(), recipe.name.c_str());
            QCOMPARE(app->workspace().view().results().drawnScene->layers.back().stepIndex,
                     std::ssize(recipe.pipeline) - 1);
        }
    }

    void aRecipeKeepsTheScaleAndTakesOneChannel() {
        app->drop({saved("two.tif", makeImage({.shape = {150, 100, 2}},
                                              [](int x, int y, PlaneIndex) { return levelAt(x, y); }))});
        app->command("Set Pixel Size");
        app->type("Pixel width", "2");
        app->command("Size particles");
        QVERIFY2(steps().startsWith("calibrate pixel_size=2 unit=um | channel "), qPrintable(steps()));
        VERIFY_CONTAINS(app->text("Summary"), "µm²");
    }

private:
    void measure(const ImagePtr& image) {
        app->drop({saved("field.tif", image)});
        app->click("Threshold");
        app->press(Qt::Key_M);
    }

    /// The numbers of the squares that have an overlay.
    QString coloredSquares() const {
        QString numbers;
        for (int i = 0; i < 3; ++i)
            numbers += isColored(app->colorAt(squares.at(i).center())) ? QString::number(i + 1) : "";
        return numbers;
    }

    QTableView& table() const { return app->find<QTableView>("Results"); }

    QStringList column(int index) const {
        QStringList cells;
        for (int row = 0; row < table().model()->rowCount(); ++row)
            cells << table().model()->index(row, index).data().toString();
        return cells;
    }

    void sortBy(int index) const {
        const QHeaderView& header = *table().horizontalHeader();
        app->click(*header.viewport(), {header.sectionViewportPosition(index) + 15, 8});
    }

    void clickRow(int row, Qt::KeyboardModifiers modifiers = {}) const {
        app->click(*table().viewport(), table().visualRect(table().model()->index(row, 0)).center(),
                   modifiers);
    }
};

QTEST_MAIN(TestWindowObjects)
#include "test_window_objects.moc"
