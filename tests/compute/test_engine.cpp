#include <QDir>
#include <QTemporaryDir>

#include "compute/device/discovery.hpp"
#include "compute/ops/histogram/counting.hpp"
#include "tests/support/comparison.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

class CountingSource final : public ImageSource {
public:
    explicit CountingSource(const ImagePtr& image) : ImageSource(image->info()), image_(image) {}

    void read(const HostView& destination) const override {
        samplesRead += destination.region.sampleCount();
        image_->read(destination);
    }

    mutable std::int64_t samplesRead = 0;

private:
    ImagePtr image_;
};

ImagePtr scene(Shape shape = {150, 90}) {
    return makeImage({shape, SampleType::u16}, Content::scene);
}

ImagePtr resultOf(Evaluator& evaluator, const NodePtr& node) {
    return HostImage::copyOf(*evaluator.hostSource(node));
}

}  // namespace

class TestEngine : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void editingAStepRecomputesFromThatStep() {
        const auto source = std::make_shared<CountingSource>(scene());
        const Region whole = source->info().region();
        const Plan before(source, parsePipeline({"median", "sobel"}));
        const Plan after(source, parsePipeline({"median", "sobel output=x"}));

        Evaluator evaluator(currentDevice());
        const DeviceImage oldEdges = evaluator.read(before.result(), whole);
        const DeviceImage smoothed = evaluator.read(before.result(0), whole);
        QVERIFY(evaluator.read(after.result(), whole).buffer().memory() != oldEdges.buffer().memory());
        QCOMPARE(evaluator.read(after.result(0), whole).buffer().memory(), smoothed.buffer().memory());
        QCOMPARE(source->samplesRead, whole.sampleCount());
        QVERIFY(evaluator.report(after.result()).has_value());
    }

    void aRegionReadsOnlyWhatItNeeds() {
        const auto source = std::make_shared<CountingSource>(scene({1024, 300, 2, 5}));
        const Plan plan(source, parsePipeline({"sobel"}));
        Evaluator(currentDevice()).read(plan.result(), Region{{520, 530}, {100, 110}}.with({1, 3}));
        QCOMPARE(source->samplesRead, 3 * DeviceImage::columnAlignment * 12);
    }

    void cancellingLeavesTheEvaluatorUsable() {
        Device& device = currentDevice();
        const std::vector<std::string> steps{"median", "sobel"};
        const ImagePtr image = scene();
        const Plan plan(image, parsePipeline(steps));
        Evaluator evaluator(device);

        int checkpoints = 0;
        device.setCancellationCheck([&] { return ++checkpoints > 2; });
        const QString thrown = messageOf<Cancelled>([&] { resultOf(evaluator, plan.result()); });
        device.setCancellationCheck({});
        QVERIFY(!thrown.isEmpty());
        QCOMPARE(samplesOf(*resultOf(evaluator, plan.result())), samplesOf(*runSteps(device, image, steps)));
    }

    void stepsReadEarlierStepsAndSkipDisabledOnes() {
        const ImagePtr image = scene();
        const ImagePtr branched =
            runSteps(currentDevice(), image,
                     {"median id=smooth", "erode", "sobel input=smooth", "dilate enabled=false"});
        QCOMPARE(samplesOf(*branched), samplesOf(*runSteps(currentDevice(), image, {"median", "sobel"})));
    }

    void anOverlaysSourceFollowsTheGeometrySteps() {
        const ImagePtr image = scene();
        const Plan plan(image, parsePipeline({"median", "rotate angle=20 size=expand", "sobel", "flip"}));
        Evaluator evaluator(currentDevice());
        QCOMPARE(samplesOf(*resultOf(evaluator, alignedTo(plan.source(), plan.result()))),
                 samplesOf(*runSteps(currentDevice(), image, {"rotate angle=20 size=expand", "flip"})));
        VERIFY_CONTAINS(messageOf<UsageError>([&] { alignedTo(plan.result(), plan.source()); }),
                        "step 2 (rotate)");
    }

    void fillDoesNotBleedIntoThePicture_data() {
        QTest::addColumn<QString>("step");
        QTest::addColumn<int>("expected");
        for (const char* step :
             {"median radius=2", "median radius=9", "erode radius=4", "close radius=3", "mean radius=5",
              "gaussian sigma=2", "bilateral sigma_range=100", "meanshift range=100", "rotate angle=-7"}) {
            QTest::newRow(step) << step << 77;
        }
        for (const char* step : {"sobel", "gradient", "tophat radius=3", "morph_gradient radius=2"})
            QTest::newRow(step) << step << 0;
    }

    void fillDoesNotBleedIntoThePicture() {
        QFETCH(QString, step);
        QFETCH(int, expected);
        const ImagePtr flat = makeImage({{150, 90}, SampleType::u16}, Content::constant);
        const ImagePtr result =
            runSteps(currentDevice(), flat, {"rotate angle=25 fill=40", step.toStdString()});
        const ValidArea& area = result->info().validArea;
        QVERIFY(!area.span(0, 150).contains(0) && area.span(45, 150).contains(75));

        const auto at = [&](int x, int y, PlaneIndex) {
            return area.span(y, 150).contains(x) ? expected : area.fill();
        };
        QCOMPARE(difference(*result, {flat->info().shape, result->info().type, Tolerance::exact, at}).c_str(),
                 "");
    }

    void fillIsNotCountedAndTilesAgreeAroundIt() {
        const ImagePtr image = makeImage({{400, 300}, SampleType::u16},
                                         [](int x, int y, PlaneIndex) { return 500 + x * y % 97; });
        const Plan plan(
            image, parsePipeline({"rotate angle=25 interpolation=nearest", "median radius=3 border=mirror"}));
        Evaluator roomy(currentDevice());
        Evaluator cramped(currentDevice(), 256 << 10);
        QCOMPARE(samplesOf(*resultOf(cramped, plan.result())), samplesOf(*resultOf(roomy, plan.result())));
        QVERIFY(sampleRange(*roomy.lazyImage(plan.result()), image->info().region())->min >= 500);
    }

    void aDamagedKernelCacheIsRebuilt() {
        const QTemporaryDir folder;
        const ImagePtr image = scene();
        const auto run = [&] {
            const auto device =
                openDevice(currentDevice().info().id, {.kernelCacheFolder = folder.path().toStdString()});
            return samplesOf(*runSteps(*device, image, {"sobel"}));
        };
        const std::vector<double> built = run();
        QCOMPARE(run(), built);

        const QFileInfoList entries = QDir(folder.path()).entryInfoList(QDir::Files);
        QVERIFY(!entries.isEmpty());
        for (const QFileInfo& entry : entries) QFile::resize(entry.filePath(), 100);
        QCOMPARE(run(), built);
        for (const QFileInfo& entry : entries) QVERIFY(QFileInfo(entry.filePath()).size() > 100);
    }

    void aSpecialisedKernelIsBuiltInTheBackground() {
        const QTemporaryDir folder;
        const auto device =
            openDevice(currentDevice().info().id,
                       {.kernelCacheFolder = folder.path().toStdString(), .buildsInBackground = true});
        const KernelSpec spec{.file = "generated.cl", .entry = "answer", .generate = [] {
                                  return "KERNEL answer(__global int* out) { *out = 42; }";
                              }};
        QVERIFY(!device->isReady(spec));
        QTRY_VERIFY_WITH_TIMEOUT(device->isReady(spec), 300000);
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files).size(), 1);

        const Buffer out = device->allocate(sizeof(int));
        device->launch(spec, {}, out);
        QCOMPARE(device->download<int>(out, 1).front(), 42);
    }

    void memoryIsReusedAndItsEndIsAnError() {
        Device& device = currentDevice();
        Memory first = device.allocate(12345678).memory();
        QCOMPARE(device.allocate(12345678).memory(), first);
        VERIFY_CONTAINS(messageOf<OutOfDeviceMemory>([&] { device.allocate(std::size_t{1} << 45); }),
                        "35.2 TB");
    }

    void aMissingDeviceNamesThosePresent() {
        const QString message = messageOf<DeviceError>([] { openDevice("cuda:99"); });
        VERIFY_CONTAINS(message, "cuda:99");
        VERIFY_CONTAINS(message, currentDevice().info().name.c_str());
    }
};

QTEST_GUILESS_MAIN(TestEngine)
#include "test_engine.moc"
