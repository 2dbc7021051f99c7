#include <complex>
#include <numbers>

#include "tests/support/comparison.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

using Samples = std::vector<double>;
using Steps = std::vector<std::string>;

Samples resultOf(const ImagePtr& image, const Steps& steps) {
    return samplesOf(*runSteps(currentDevice(), image, steps));
}

NodePtr planned(const ImageInfo& info, const Steps& steps) {
    return Plan(std::make_shared<HostImage>(info), parsePipeline(steps)).result();
}

QString refusalOf(const std::string& step) {
    return messageOf<UsageError>([&] { planned({{2048, 2048}}, {step}); });
}

const ImageInfo calibrated{.shape = {40, 30, 1, 10},
                           .calibration = {.pixelSize = {0.2, 0.4, 1}, .unit = "um"}};

std::array<double, 3> pixelSizeAfter(const std::string& step) {
    return planned(calibrated, {step})->info.calibration.pixelSize;
}

}  // namespace

class TestWarps : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void quarterTurnsAreExactAndClockwise() {
        const ImagePtr image = makeImage({{3, 2}, SampleType::f32}, Samples{1, 2, 0x1p100, 4, 5, 6});
        QCOMPARE(resultOf(image, {"rotate angle=90 size=expand"}), (Samples{4, 1, 5, 2, 6, 0x1p100}));
        QCOMPARE(resultOf(image, {"rotate angle=-90 size=inside interpolation=cubic"}),
                 (Samples{0x1p100, 6, 2, 5, 1, 4}));
        QCOMPARE(resultOf(image, {"rotate angle=540"}), (Samples{6, 5, 4, 0x1p100, 2, 1}));
    }

    void shearIsInverted() {
        const ImagePtr image = makeImage({{40, 30}, SampleType::u16}, Content::noise);
        QCOMPARE(resultOf(image, {"transform matrix=1,0.5,0,0,1,0"}),
                 resultOf(image, {"transform matrix=1,-0.5,0,0,1,0 inverse=true"}));
    }

    void farCornerIsRightToOneLevel() {
        const ImagePtr board = makeImage({{8192, 8192}, SampleType::u16},
                                         [](int x, int y, PlaneIndex) { return (x + y) % 2 * 65535; });
        const auto differenceInCorner = [&](const std::string& step, const auto& positionOf) {
            const Region corner{{8064, 8150}, {8064, 8150}};
            const NodePtr node = Plan(board, parsePipeline({step})).result();
            const HostImage result(node->info);
            Evaluator(currentDevice()).hostSource(node)->read(result.view().view(corner));
            // Between its pixels, a chessboard is the product of two triangle waves.
            const auto wave = [](double position) { return 2 * std::abs(std::fmod(position, 2) - 1) - 1; };
            const auto expected = [&](int x, int y, PlaneIndex) {
                const auto [u, v] = positionOf(x, y);
                return 65535 * (1 - wave(u) * wave(v)) / 2;
            };
            return differenceAt(positionsIn(corner), result,
                                {node->info.shape, SampleType::u16, Tolerance::rounding, expected});
        };
        const auto rotated = [](int x, int y) {
            const auto turned =
                std::complex(x - 4095.5, y - 4095.5) * std::polar(1.0, -0.3 * std::numbers::pi / 180);
            return std::array{turned.real() + 4095.5, turned.imag() + 4095.5};
        };
        const auto tilted = [](int x, int y) {
            const double w = 1e-6 * x + 2e-6 * y + 1;
            return std::array{(x + 0.01 * y + 0.3) / w, 1.02 * y / w};
        };
        QCOMPARE(differenceInCorner("rotate angle=0.3", rotated), std::string());
        QCOMPARE(differenceInCorner("transform inverse=true matrix=1,0.01,0.3,0,1.02,0,1e-6,2e-6,1", tilted),
                 std::string());
    }

    void fillIsExactlyWhatIsInvalidAndNeverBleeds() {
        const ImagePtr image = makeImage({{150, 110}, SampleType::u16}, Content::constant);
        for (const char* second :
             {"rotate angle=-12", "rotate angle=50 size=expand interpolation=cubic", "resize scale=0.3",
              "resize scale=2.5", "transform matrix=1,0.1,0,0,1,3,0.002,0.001,1"}) {
            const ImagePtr result = runSteps(currentDevice(), image, {"rotate angle=30 fill=5000", second});
            const ImageInfo& info = result->info();
            QVERIFY(!info.validArea.isWhole());
            const auto expected = [&](int x, int y, PlaneIndex) {
                return info.validArea.span(y, info.shape.width).contains(x) ? 77 : 0;
            };
            QCOMPARE(difference(*result, {info.shape, info.type, Tolerance::exact, expected}), std::string());
        }
    }

    void insideHasNoFill() {
        for (const char* step :
             {"rotate size=inside angle=1", "rotate size=inside angle=45", "rotate size=inside angle=-100"}) {
            QVERIFY(planned({{300, 300}}, {step})->info.validArea.isWhole());
            QVERIFY(planned({{97, 1000}}, {step})->info.validArea.isWhole());
        }
    }

    void tilesGiveTheSameBits() {
        const ImagePtr image = makeImage({{500, 400}, SampleType::f32}, Content::noise);
        const NodePtr node = Plan(image, parsePipeline({"rotate angle=30"})).result();
        Evaluator cramped(currentDevice(), 256 << 10);
        QCOMPARE(samplesOf(*HostImage::copyOf(*cramped.hostSource(node))),
                 resultOf(image, {"rotate angle=30"}));
    }

    void regionReadsOnlyWhatItNeeds() {
        const Region needed = planned({{8192, 8192}}, {"rotate angle=30"})
                                  ->bind()
                                  ->inputRegion(0, {{4096, 4196}, {4096, 4196}});
        QVERIFY(needed.x.size() <= 140 && needed.y.size() <= 140);
    }

    void missingDataSpreadsOnlyThroughWeights() {
        const ImagePtr image = makeImage({{2, 2}, SampleType::f32}, Samples{2, 4, NAN, NAN});
        QCOMPARE(resultOf(image, {"transform matrix=1,0,0.5,0,1,0 inverse=true"}).front(), 3.0);
    }

    void shrinkingAverages() {
        QCOMPARE(resultOf(makeImage({{4, 2}}, Samples{0, 10, 100, 100, 20, 30, 0, 0}), {"resize scale=0.5"}),
                 (Samples{15, 50}));
    }

    void calibrationFollows() {
        using Sizes = std::array<double, 3>;
        QCOMPARE(pixelSizeAfter("resize scale=0.5 scale_z=2"), (Sizes{0.4, 0.8, 0.5}));
        QCOMPARE(pixelSizeAfter("rotate angle=90 size=expand"), (Sizes{0.4, 0.2, 1}));
        QCOMPARE(pixelSizeAfter("transform matrix=2,0,7,0,4,0"), (Sizes{0.1, 0.1, 1}));
        const Sizes sheared = pixelSizeAfter("transform matrix=1,0.5,0,0,1,0");
        QCOMPARE(sheared[0] * sheared[1], 0.08);
        QCOMPARE(planned({{40, 30}}, {"resize scale=2"})->info.calibration, Calibration{});
    }

    void profileIsCalibrated() {
        const ImagePtr ramp = makeImage(calibrated, [](int, int y, PlaneIndex) { return 10 * y; });
        const Table table = tableOfSteps(currentDevice(), ramp, {"profile x0=1um y0=0 x1=1um y1=2um"});
        const auto lastOf = [&](std::string_view name) {
            return std::get<Samples>(std::ranges::find(table.columns, name, &Column::name)->values).back();
        };
        QCOMPARE(lastOf("distance"), 2.0);
        QCOMPARE(lastOf("value"), 50.0);
    }

    void profileLeavesOutFill() {
        const ImagePtr flat = makeImage({{40, 30}}, Content::constant);
        const Table table =
            tableOfSteps(currentDevice(), flat, {"rotate angle=10", "profile x0=-1 y0=0 x1=20 y1=0 fill=5"});
        const auto& values =
            std::get<Samples>(std::ranges::find(table.columns, "value", &Column::name)->values);
        QCOMPARE(values[0], 5.0);
        QVERIFY(std::isnan(values[1]));
        QCOMPARE(values.back(), 77.0);
    }

    void aCircleOfOblongPixelsStaysRound() {
        const auto radiusAt = [](const Shape& shape, int x, int y) {
            return std::hypot(0.2 * (x - (shape.width - 1) / 2.0), 0.4 * (y - (shape.height - 1) / 2.0));
        };
        const ImageInfo info{
            .shape = {80, 40}, .type = SampleType::f32, .calibration = calibrated.calibration};
        const ImagePtr cone =
            makeImage(info, [&](int x, int y, PlaneIndex) { return radiusAt(info.shape, x, y); });
        const ImagePtr turned = runSteps(currentDevice(), cone, {"rotate angle=45 size=inside"});
        const Shape shape = turned->info().shape;
        QCOMPARE(shape, (Shape{56, 28}));
        QCOMPARE(turned->info().calibration.pixelSize[1], 0.4);
        for (int y = 0; y < shape.height; ++y) {
            for (int x = 0; x < shape.width; ++x)
                QVERIFY(std::abs(sampleAt(*turned, x, y) - radiusAt(shape, x, y)) < 0.1);
        }
    }

    void badArgumentsAreRefused() {
        VERIFY_CONTAINS(refusalOf("transform matrix=1,0,0,1"), "6 or 9");
        VERIFY_CONTAINS(refusalOf("transform matrix=0.1,0.3,0,0.7,2.1,0"), "flattens");
        VERIFY_CONTAINS(refusalOf("transform matrix=0,0,0,0,0,0,0,0,0 inverse=true"), "flattens");
        VERIFY_CONTAINS(refusalOf("transform matrix=1,0,1e300,0,1,0"), "millions of pixels");
        VERIFY_CONTAINS(refusalOf("transform matrix=1,0,nan,0,1,0"), "matrix");
        VERIFY_CONTAINS(refusalOf("transform width=4000000 height=4000000"), "smaller size");
        VERIFY_CONTAINS(refusalOf("resize scale=100000"), "smaller size");
        VERIFY_CONTAINS(refusalOf("resize scale=0"), "scale");
        VERIFY_CONTAINS(refusalOf("remap x=source"), "x and y");
        VERIFY_CONTAINS(refusalOf("profile x1=4000000 width=2000"), "Shorten");
    }
};

QTEST_GUILESS_MAIN(TestWarps)
#include "test_warps.moc"
