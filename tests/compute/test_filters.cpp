#include "compute/base/text.hpp"
#include "tests/support/comparison.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

std::vector<double> filtered(const ImagePtr& image, const std::string& step) {
    return samplesOf(*runSteps(currentDevice(), image, {step}));
}

ImagePtr scaled(const ImagePtr& image, double factor) {
    return makeImage(image->info(),
                     [&](int x, int y, PlaneIndex plane) { return factor * sampleAt(*image, x, y, plane); });
}

AutoValues autoValuesOf(const ImagePtr& image, const std::string& step) {
    const NodePtr node = Plan(image, parsePipeline({step})).result();
    Evaluator evaluator(currentDevice());
    evaluator.read(node, node->info.region());
    return evaluator.report(node)->autoValues;
}

void addEdgePreservingSteps() {
    QTest::addColumn<QString>("step");
    QTest::addColumn<QString>("rangeName");
    QTest::newRow("bilateral") << "bilateral" << "sigma_range";
    QTest::newRow("meanshift") << "meanshift" << "range";
}

}  // namespace

class TestFilters : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void sobelDoesNotWrapRound() {
        const ImagePtr edge = makeImage({{4, 1}, SampleType::u16}, {0, 0, 65535, 65535});
        QCOMPARE(filtered(edge, "sobel output=x"), (std::vector<double>{0, 262140, 262140, 0}));
    }

    void magnitudesOfHugeAndTinyFloatsAreKept() {
        for (const double height : {0x1p120, 0x1p-120}) {
            const ImagePtr edge = makeImage({{4, 1}, SampleType::f32}, {0, 0, height, height});
            QVERIFY(qFuzzyCompare(static_cast<float>(filtered(edge, "sobel")[1] / height), 4.0F));
            QVERIFY(qFuzzyCompare(static_cast<float>(filtered(edge, "gradient")[1] / height), 0.5F));
        }
    }

    void meanShiftOfFloatsDoesNotDependOnTheirScale() {
        const ImagePtr levels = makeImage({{60, 40}, SampleType::f32}, Content::scene);
        const ImagePtr fractions = scaled(levels, 1.0 / 256);
        const auto inLevels = [&](const std::string& step) {
            return samplesOf(*scaled(runSteps(currentDevice(), fractions, {step}), 256));
        };
        QCOMPARE(inLevels("meanshift range=0.0625"), filtered(levels, "meanshift range=16"));
        QCOMPARE(inLevels("meanshift"), filtered(levels, "meanshift"));
        QVERIFY(filtered(levels, "meanshift") != samplesOf(*levels));
    }

    void autoRangeIgnoresHotPixels_data() { addEdgePreservingSteps(); }
    void autoRangeIgnoresHotPixels() {
        QFETCH(QString, step);
        QFETCH(QString, rangeName);
        const ImagePtr ramp = makeImage({{100, 50}, SampleType::u16}, [](int x, int y, PlaneIndex) {
            return x == 9 && y == 9 ? 65535 : 33000 + 10 * x + y % 10;
        });
        const double range = autoValuesOf(ramp, step.toStdString()).at(rangeName.toStdString());
        QVERIFY2(std::abs(range - 100) < 2, qPrintable(QString::number(range)));
        QCOMPARE(filtered(ramp, step.toStdString()),
                 filtered(ramp, concat(step.toStdString(), ' ', rangeName.toStdString(), '=', range)));
    }

    void autoRangeLeavesABlankImageAlone_data() { addEdgePreservingSteps(); }
    void autoRangeLeavesABlankImageAlone() {
        QFETCH(QString, step);
        for (const SampleType type : {SampleType::u16, SampleType::f32}) {
            const ImagePtr blank = makeImage({{20, 20}, type}, Content::constant);
            QCOMPARE(filtered(blank, step.toStdString()), samplesOf(*blank));
        }
    }

    void infinitiesStayWhereTheyAre_data() { addEdgePreservingSteps(); }
    void infinitiesStayWhereTheyAre() {
        QFETCH(QString, step);
        QFETCH(QString, rangeName);
        constexpr double infinity = std::numeric_limits<double>::infinity();
        const std::vector<double> samples{4, infinity, 4, 4, -infinity, 4};
        QCOMPARE(filtered(makeImage({{6, 1}, SampleType::f32}, samples),
                          concat(step.toStdString(), ' ', rangeName.toStdString(), "=10")),
                 samples);
    }

    /// A GPU takes another kernel for images that are too large for the reference.
    void bilateralOfALargeImageAgreesWithItsParts() {
        Device& device = currentDevice();
        const Shape shape{701, 400 * device.limits().computeUnits};
        const ImagePtr scene = makeImage({shape, SampleType::f32}, Content::scene);
        const ImagePtr image = makeImage(scene->info(), [&](int x, int y, PlaneIndex) {
            return x % 97 == 5 && y % 89 == 7 ? std::nan("") : sampleAt(*scene, x, y);
        });
        for (int radius = 4; radius <= 8; ++radius) {
            const std::string step = concat("bilateral sigma_space=4 sigma_range=30 radius=", radius);
            const ImagePtr whole = runSteps(device, image, {step});
            const HostImage parts(image->info());
            for (const Region& part : {Region{{0, shape.width}, {0, 9}}, Region{{0, 40}, {0, 300}},
                                       Region{{0, shape.width}, {shape.height - 9, shape.height}}}) {
                Evaluator(device)
                    .hostSource(Plan(image, parsePipeline({step})).result())
                    ->read(parts.view().view(part));
                QCOMPARE(differenceAt(positionsIn(part), parts, expectEqualTo(whole, Tolerance::rounding)),
                         "");
            }
        }
    }

    void whatAWarpFilledInStaysOut_data() {
        QTest::addColumn<QString>("step");
        for (const char* step : {"gaussian sigma=3", "gaussian sigma=1 sigma_z=1", "gaussian sigma=70",
                                 "bilateral sigma_range=1000", "meanshift range=1000"}) {
            QTest::newRow(step) << step;
        }
    }
    void whatAWarpFilledInStaysOut() {
        QFETCH(QString, step);
        ImageInfo info{{150, 60, 1, 2}, SampleType::u16};
        info.validArea =
            ValidArea().warped({0.8, 0.6, -5, -0.6, 0.8, 50, 0, 0, 1}, info.shape, info.shape, 0);
        const ImagePtr turned = makeImage(info, [&](int x, int y, PlaneIndex) {
            return info.validArea.span(y, info.shape.width).contains(x) ? 200 : 0;
        });
        QVERIFY(std::ranges::count(samplesOf(*turned), 0) > 1000);
        QCOMPARE(filtered(turned, step.toStdString()), samplesOf(*turned));
    }
};

QTEST_GUILESS_MAIN(TestFilters)
#include "test_filters.moc"
