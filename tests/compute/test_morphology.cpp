#include "tests/support/images.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

using Samples = std::vector<double>;

Samples resultOf(const ImagePtr& image, const std::string& step) {
    return samplesOf(*runSteps(currentDevice(), image, {step}));
}

ImagePtr brightCentre(const ImageInfo& info) {
    return makeImage(info, [&](int x, int y, PlaneIndex plane) {
        return x == info.shape.width / 2 && y == info.shape.height / 2 && plane.slice == info.shape.slices / 2
                   ? 255
                   : 0;
    });
}

int brightAfter(const ImageInfo& info, const std::string& step) {
    return static_cast<int>(std::ranges::count(resultOf(brightCentre(info), step), 255));
}

}  // namespace

class TestMorphology : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void onePixelGrowsToTheWindow() {
        QCOMPARE(brightAfter({{101, 77}}, "dilate shape=square radius=16"), 33 * 33);
        QCOMPARE(brightAfter({{1500, 600}}, "dilate shape=square radius=255"), 511 * 511);
        QCOMPARE(brightAfter({{1500, 600}}, "dilate shape=cross radius=255"), 4 * 255 + 1);
        // The counts of Gauss's circle problem, and of its twin for the ball.
        QCOMPARE(brightAfter({{1500, 600}}, "dilate radius=100"), 31417);
        QCOMPARE(brightAfter({{9, 9, 1, 9}}, "dilate radius=3 radius_z=3"), 123);
    }

    void ringLeavesTheCentreDark() {
        QCOMPARE(resultOf(brightCentre({{3, 3}}), "dilate mask=111/101/111"),
                 (Samples{255, 255, 255, 255, 0, 255, 255, 255, 255}));
    }

    void noZerosCreepInFromTheBorder() {
        for (const SampleType type : {SampleType::i16, SampleType::f32})
            QCOMPARE(resultOf(makeImage({{4, 1}, type}, Samples{-9, -7, -8, -9}), "dilate"),
                     (Samples{-7, -7, -7, -8}));
    }

    void openingMovesNothing() {
        const Samples block{0, 0, 0, 0, 0, 9, 9, 0, 0, 9, 9, 0, 0, 0, 0, 0};
        QCOMPARE(resultOf(makeImage({{4, 4}}, block), "open mask=11/11"), block);
    }

    void radiusWithUnitIsRoundInTheSpecimen() {
        const ImageInfo info{.shape = {21, 21}, .calibration = {.pixelSize = {0.25, 0.5, 1}, .unit = "um"}};
        QCOMPARE(brightAfter(info, "dilate shape=square radius=1um"), 9 * 5);
    }

    void labelsInThreeDimensionsGrowInThree() {
        QCOMPARE(brightAfter({.shape = {5, 5, 1, 5}, .kind = ImageKind::labels3d}, "dilate radius=1"), 7);
    }

    void masksStayMasks() {
        const ImagePtr mask = brightCentre({.shape = {5, 5}, .kind = ImageKind::mask});
        for (const char* step : {"erode", "close", "morph_gradient"})
            QCOMPARE(Plan(mask, parsePipeline({step})).result()->info.kind, ImageKind::mask);
    }

    void backgroundGoesAndObjectsStay() {
        const ImagePtr image = makeImage({{7, 1}}, Samples{50, 50, 80, 50, 50, 50, 50});
        QCOMPARE(resultOf(image, "subtract_background radius=2"), (Samples{0, 0, 30, 0, 0, 0, 0}));
        const ImagePtr light = makeImage({{7, 1}}, Samples{200, 200, 170, 200, 200, 200, 200});
        QCOMPARE(resultOf(light, "subtract_background radius=2 light=true"),
                 (Samples{255, 255, 225, 255, 255, 255, 255}));
    }
};

QTEST_GUILESS_MAIN(TestMorphology)
#include "test_morphology.moc"
