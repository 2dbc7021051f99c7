#include <future>
#include <numeric>

#include "tests/support/qt_support.hpp"
#include "ui/model/operation_search.hpp"
#include "ui/model/plot_data.hpp"
#include "ui/model/slider_scale.hpp"
#include "ui/model/viewport.hpp"
#include "ui/model/wording.hpp"
#include "ui/model/worker.hpp"

using namespace reticle;
using namespace reticle::test;

class TestWindowModel : public QObject {
    Q_OBJECT

private slots:
    void theNewestRequestReplacesThePendingOne() {
        std::vector<std::string> done;
        std::promise<void> started, released, finished;
        Worker worker;
        worker.request(Worker::Slot::picture, [&] {
            started.set_value();
            released.get_future().wait();
        });
        started.get_future().wait();
        worker.request(Worker::Slot::details, [&] { finished.set_value(); });
        for (const char* name : {"first", "second", "third"}) {
            worker.request(Worker::Slot::picture, [&done, name] { done.emplace_back(name); });
        }
        released.set_value();
        finished.get_future().wait();
        QCOMPARE(done, std::vector<std::string>{"third"});
    }

    void aViewportCountsScreenPixelsAtHighDpi() {
        const Viewport viewport({.zoom = 1}, {100, 4000}, {300, 200}, 2);
        QCOMPARE(viewport.grid(), (ScreenGrid{{100, 0, 1}, {400, 1800, 1}}));
        QCOMPARE(viewport.pixelAt({125, 0}), QPoint(0, 1800));
        QCOMPARE(viewport.pixelAt({124.5, 0}), std::nullopt);
    }

    void anImageCannotBePannedOrShrunkOutOfSight() {
        const QSize image(100'000, 3);
        const Viewport fitted({}, image, {300, 200}, 1);
        for (const Viewpoint& viewpoint :
             {fitted.pannedBy({1e6, -1e6}), fitted.zoomedTo(1e-9, {0, 0}), fitted.zoomedTo(1e9, {0, 0})}) {
            QVERIFY(!Viewport(viewpoint, image, {300, 200}, 1).grid().isEmpty());
        }
    }

    void thePaletteKnowsUsersWords() {
        QCOMPARE(searchOperations("Despeckle").front()->name, "median");
        QCOMPARE(searchOperations("integral image").front()->name, "cumsum");
        QCOMPARE(searchOperations("mean").front()->name, "mean");
        QCOMPARE(searchOperations(" gaus").front()->name, "gaussian");
        QVERIFY(searchOperations("xyzzy").empty());
    }

    void slidersStopAtRoundValuesThatSuitTheImage() {
        const auto sigma = SliderScale::of({.slider = {0.1, 20}}, SampleType::u8, std::nullopt);
        QCOMPARE(sigma->valueAt(sigma->positionOf(0.31)), 0.3);
        QCOMPARE(sigma->valueAt(sigma->lastPosition()), 20.0);

        const auto level =
            SliderScale::of({.type = ParameterType::level}, SampleType::u16, Range{33028, 33070});
        QCOMPARE(level->valueAt(0), 33028.0);
        QCOMPARE(level->lastPosition(), 42);
        QVERIFY(!SliderScale::of({}, SampleType::u8, std::nullopt));
    }

    void numbersAreReadAsPeopleTypeThem() {
        QCOMPARE(typedNumber("0,125"), 0.125);
        QCOMPARE(typedNumber("−1,25"), -1.25);
        VERIFY_CONTAINS(messageOf<UsageError>([] { typedNumber("1,250"); }), "1.250 or 1250");
        QVERIFY(typedValue({.type = ParameterType::length}, "1,5 µm") == Value(Quantity{1.5, "um"}));
        QVERIFY(typedValue({.type = ParameterType::numbers}, "1,5") == Value(std::vector<double>{1, 5}));
    }

    void aPlotOfManyValuesKeepsEveryPeak() {
        PlotSeries bars{.y = std::vector<double>(65536, 1), .bins = {0, 65536}};
        bars.y[40001] = 900;
        PlotSeries line{.style = PlotSeries::Style::line, .x = bars.y, .y = bars.y};
        std::iota(line.x.begin(), line.x.end(), 0);
        for (const PlotSeries& series : {bars, line}) {
            const QList<QPointF> outline = outlineOf(series, {0, 65536}, 150);
            QVERIFY(outline.size() <= 300);
            const QPointF peak = *std::ranges::max_element(outline, {}, &QPointF::y);
            QVERIFY(peak.y() == 900 && std::abs(peak.x() - 40001) < 65536.0 / 150);
        }
    }

    void aColumnsHistogramCountsEveryFiniteValue() {
        const PlotSeries bars = histogramSeries({0, 1, 1.5, std::nan(""), 10}, {0, 10});
        QCOMPARE(bars.bins, (Range{0, 11}));
        QCOMPARE(bars.y, (std::vector<double>{1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1}));
    }
};

QTEST_GUILESS_MAIN(TestWindowModel)
#include "test_window_model.moc"
