#include "compute/base/error.hpp"
#include "tests/analysis/columns.hpp"
#include "tests/support/qt_support.hpp"
#include "tests/support/reference.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

using Numbers = std::vector<double>;

ImagePtr maskOf(Shape shape, const std::function<bool(int x, int y, int z)>& isInside,
                const Calibration& calibration = {}) {
    return makeImage({.shape = shape, .calibration = calibration},
                     [&](int x, int y, PlaneIndex plane) { return isInside(x, y, plane.slice) ? 255 : 0; });
}

/// A line one pixel wide that winds inwards with gaps of one pixel.
ImagePtr spiral(int side) {
    return maskOf({side, side}, [side](int x, int y, int) {
        const int ring = std::min({x, y, side - 1 - x, side - 1 - y});
        return (ring % 2 == 0) != (x == ring && y == ring + 1);
    });
}

ImagePtr hardImage(const QString& name) {
    if (name == "spiral") return spiral(701);
    if (name == "checkerboard") return maskOf({515, 300}, [](int x, int y, int) { return (x + y) % 2 == 0; });
    if (name == "3D checkerboard")
        return maskOf({67, 30, 1, 20}, [](int x, int y, int z) { return (x + y + z) % 2 == 0; });
    if (name == "comb") return maskOf({4099, 40}, [](int x, int y, int) { return x % 2 == 0 || y == 39; });
    if (name == "giant") return maskOf({150, 130}, [](int x, int y, int) { return x != 140 || y != 7; });
    if (name == "empty") return maskOf({300, 200}, [](int, int, int) { return false; });
    return maskOf({2000, 2000}, [](int x, int y, int) { return x % 2 == 0 && y % 2 == 0; });
}

ImagePtr twoDisks() {
    return maskOf({90, 50},
                  [](int x, int y, int) { return std::hypot(std::abs(x - 44.5) - 15, y - 25) < 18; });
}

QString refusalOf(const ImagePtr& image, const std::vector<std::string>& steps) {
    return messageOf<UsageError>([&] { runSteps(currentDevice(), image, steps); });
}

}  // namespace

class TestObjects : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void hardShapesEqualTheReference_data() {
        QTest::addColumn<int>("bySides");
        QTest::addColumn<int>("diagonally");
        QTest::newRow("spiral") << 1 << 1;
        QTest::newRow("checkerboard") << 77250 << 1;
        QTest::newRow("3D checkerboard") << 20100 << 1;
        QTest::newRow("comb") << 1 << 1;
        QTest::newRow("giant") << 1 << 1;
        QTest::newRow("empty") << 0 << 0;
        QTest::newRow("million") << 1'000'000 << 1'000'000;
    }

    void hardShapesEqualTheReference() {
        QFETCH(int, bySides);
        QFETCH(int, diagonally);
        const ImagePtr image = hardImage(QTest::currentDataTag());
        Evaluator evaluator(currentDevice());
        for (const auto& [step, objects] : {std::pair{"label volume=true connectivity=4", bySides},
                                            {"label volume=true", diagonally},
                                            {"distance volume=true", -1}}) {
            const NodePtr node = Plan(image, parsePipeline({step})).result();
            const ImagePtr result = HostImage::copyOf(*evaluator.hostSource(node));
            const Expectation expected =
                referenceFor(node->step.operation)->expect(Arguments(node->step, {}), {image});
            QCOMPARE(difference(*result, expected).c_str(), "");
            if (objects >= 0) QCOMPARE(std::ranges::max(samplesOf(*result)), objects);
        }
    }

    /// Their squares pass what a float holds exactly, and in the last shape what 32 bits do.
    void longDistancesAreExact() {
        for (const Shape shape : {Shape{6000, 40}, Shape{40, 6000}, Shape{700, 900}, Shape{70000, 3}}) {
            const ImagePtr image =
                maskOf(shape, [](int x, int y, int) { return (x != 3 || y != 2) && (x != 30 || y != 0); });
            const Expectation expected{
                shape, SampleType::f32, Tolerance::exact, [](int x, int y, PlaneIndex) {
                    return std::min(std::hypot<Exact>(x - 3, y - 2), std::hypot<Exact>(x - 30, y));
                }};
            QCOMPARE(difference(*runSteps(currentDevice(), image, {"distance"}), expected).c_str(), "");
        }
    }

    void measuresAMillionObjects() {
        const Table table = tableOfSteps(currentDevice(), hardImage("million"), {"measure"});
        QCOMPARE(table.rowCount(), 1'000'000);
        QCOMPARE(numbersIn(table, "label").back(), 1'000'000);
        QCOMPARE(numbersIn(table, "y").back(), 1998);
        QVERIFY(numbersIn(table, "sum") == Numbers(1'000'000, 255));
        QVERIFY(numbersIn(table, "feret") == Numbers(1'000'000, std::sqrt(2.0)));
    }

    void followsAnOutlineThroughSeveralLaunches() {
        const Table table = tableOfSteps(currentDevice(), spiral(1601), {"measure columns=area,perimeter"});
        // Each pixel of the line shows two sides, and each of its turns saves less than two pixels.
        const double sides = 2 * numbersIn(table, "area").at(0) + 2;
        QVERIFY(sides > 2'500'000);
        QVERIFY(numbersIn(table, "perimeter").at(0) < sides);
        QVERIFY(numbersIn(table, "perimeter").at(0) > sides - 2 * 1601 * 2);
    }

    void floatSumsKeepSmallSpreadsAndInfinities() {
        const double infinity = std::numeric_limits<double>::infinity();
        const ImagePtr image =
            makeImage({{9, 1}, SampleType::f32}, Numbers{1e7, 1e7 + 2, 0, 1, infinity, 0, 1e-30, 3e-30, 0});
        const Table table =
            tableOfSteps(currentDevice(), image, {"threshold method=manual min=1e-35", "measure"});
        QCOMPARE(numbersIn(table, "std").at(0), 1.0);
        QCOMPARE(numbersIn(table, "mean").at(1), infinity);
        QCOMPARE(numbersIn(table, "sum").at(2) * 1e30, (double{1e-30F} + 3e-30F) * 1e30);
    }

    void labelsFromAFileKeepTheirNumbers() {
        const ImagePtr labels = makeImage({{6, 1}, SampleType::u32}, Numbers{4e9, 4e9, 7, 0, 7, 0});
        const Table table = tableOfSteps(currentDevice(), labels, {"measure"});
        QCOMPARE(numbersIn(table, "label"), (Numbers{7, 4e9}));
        QCOMPARE(numbersIn(table, "area"), (Numbers{2, 2}));
        QCOMPARE(samplesOf(*runSteps(currentDevice(), labels, {"measure"})), samplesOf(*labels));
        QCOMPARE(samplesOf(*runSteps(currentDevice(), labels, {"label"})), (Numbers{1, 1, 2, 0, 3, 0}));
    }

    void aFlipKeepsTheIntensities() {
        const auto sums = [](std::vector<std::string> steps) {
            steps.insert(steps.end(), {"threshold", "label", "measure"});
            Numbers found = numbersIn(
                tableOfSteps(currentDevice(), makeImage({{120, 90}}, Content::scene), steps), "sum");
            std::ranges::sort(found);
            return found;
        };
        QVERIFY(sums({}).size() > 3);
        QCOMPARE(sums({"flip"}), sums({}));
    }

    void theAngleTurnsWithRotate() {
        const ImagePtr bar = maskOf(
            {101, 101}, [](int x, int y, int) { return std::abs(x - 50) < 40 && std::abs(y - 50) < 6; });
        const Table table =
            tableOfSteps(currentDevice(), bar, {"threshold", "rotate angle=30 fill=255", "measure"});
        QCOMPARE(table.rowCount(), 1);
        QVERIFY(std::abs(numbersIn(table, "angle").at(0) - 30) < 0.5);
    }

    void splitCutsAtTheNeck() {
        const Numbers areas =
            numbersIn(tableOfSteps(currentDevice(), twoDisks(), {"split", "measure"}), "area");
        QCOMPARE(areas.size(), 2);
        QVERIFY(std::abs(areas[0] - areas[1]) < 0.03 * areas[0]);
        QCOMPARE(tableOfSteps(currentDevice(), twoDisks(), {"split tolerance=10", "measure"}).rowCount(), 1);
    }

    void splitLeavesEllipsesWhole() {
        const ImagePtr ellipses = maskOf({1200, 600}, [](int x, int y, int) {
            const int column = x / 100;
            const int row = y / 100;
            const double angle = column * 0.13;
            const double minor = 4 + 3 * row;
            const double dx = x % 100 - 49.7;
            const double dy = y % 100 - 49.4;
            return std::hypot((dx * std::cos(angle) + dy * std::sin(angle)) / 2.4,
                              dy * std::cos(angle) - dx * std::sin(angle)) < minor;
        });
        QCOMPARE(tableOfSteps(currentDevice(), ellipses, {"split", "measure"}).rowCount(), 72);
    }

    void splitHonoursUnequalVoxels() {
        const auto isInside = [](int x, int y, int z) {
            return std::hypot(x - 24, y - 24, std::abs(3 * z - 39) - 15) < 19;
        };
        const ImagePtr balls = maskOf({48, 48, 1, 27}, isInside, {{1, 1, 3}, "um"});
        const Numbers depths =
            numbersIn(tableOfSteps(currentDevice(), balls, {"split volume=true", "measure"}), "z");
        QCOMPARE(depths.size(), 2);
        QVERIFY(std::abs(depths[0] - 24) < 1.5 && std::abs(depths[1] - 54) < 1.5);
    }

    void areasTakeUnits() {
        const ImagePtr bars = maskOf({9, 1}, [](int x, int, int) { return x != 3; }, {{0.5, 2, 1}, "um"});
        QCOMPARE(samplesOf(*runSteps(currentDevice(), bars, {"filter_objects min_area=4um2"})),
                 (Numbers{0, 0, 0, 0, 1, 1, 1, 1, 1}));
    }

    void refusalsNameTheRemedy() {
        const ImagePtr stack = makeImage({{40, 30, 1, 3}}, Content::sparse);
        VERIFY_CONTAINS(refusalOf(makeImage({{200, 200}}, Content::scene), {"measure"}), "threshold");
        VERIFY_CONTAINS(refusalOf(makeImage({{20, 20}, SampleType::f32}, Content::noise), {"filter_objects"}),
                        "threshold");
        VERIFY_CONTAINS(
            refusalOf(makeImage({{8, 8, 3}, SampleType::u8, {.rgb = true}}, Content::constant), {"label"}),
            "colour");
        VERIFY_CONTAINS(refusalOf(stack, {"measure columns=aera"}), "area");
        VERIFY_CONTAINS(refusalOf(stack, {"label connectivity=26"}), "volume=true");
        VERIFY_CONTAINS(refusalOf(stack, {"label", "measure volume=true"}), "slice by slice");
        VERIFY_CONTAINS(refusalOf(stack, {"label volume=true", "filter_objects min_circularity=0.5"}), "2D");
        VERIFY_CONTAINS(refusalOf(stack, {"filter_objects min_area=9 max_area=3"}), "max_area");
    }
};

QTEST_GUILESS_MAIN(TestObjects)
#include "test_objects.moc"
