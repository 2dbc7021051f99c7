#include "tests/support/images.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

ImageInfo infoAfter(const ImageInfo& input, const std::vector<std::string>& steps) {
    return Plan(makeImage(input, Content::constant), parsePipeline(steps)).result()->info;
}

QString refusalOf(const ImageInfo& input, const std::string& step) {
    return messageOf<UsageError>([&] { infoAfter(input, {step}); });
}

}  // namespace

/// What the basic operations do to an image's description. Their samples are checked by test_operations.
class TestBasicOperations : public QObject {
    Q_OBJECT

private slots:
    void calibrateChangesOnlyWhatIsGiven() {
        const auto after = [](const Calibration& before, const std::string& arguments) {
            return infoAfter({.calibration = before}, {"calibrate " + arguments}).calibration;
        };
        const Calibration stack{{100, 150, 500}, "nm", 2};
        QVERIFY(after(stack, "") == stack);
        QVERIFY(after(stack, "unit=µm") == (Calibration{{0.1, 0.15, 0.5}, "um", 2}));
        QVERIFY(after(stack, "pixel_size=0.2um") == (Calibration{{0.2, 0.2, 0.5}, "um", 2}));
        QVERIFY(after(stack, "pixel_size_z=300 frame_interval=5") == (Calibration{{100, 150, 300}, "nm", 5}));
        QVERIFY(after(stack, "unit=px") == (Calibration{{1, 1, 1}, "", 2}));
        QVERIFY(after({}, "pixel_size=3 unit=mm") == (Calibration{{3, 3, 3}, "mm"}));
        VERIFY_CONTAINS(refusalOf({}, "calibrate pixel_size=3"), "needs a unit");
        VERIFY_CONTAINS(refusalOf({}, "calibrate unit=um"), "Give pixel_size");
        VERIFY_CONTAINS(refusalOf({}, "calibrate pixel_size=0um"), "more than 0");
    }

    void cropAndFlipCarryTheValidArea() {
        ImageInfo shifted{{20, 10}};
        // As after moving the picture 5 to the right and 2 down.
        shifted.validArea =
            ValidArea().warped({1, 0, -5, 0, 1, -2, 0, 0, 1}, shifted.shape, shifted.shape, 7);
        QVERIFY(infoAfter(shifted, {"flip"}).validArea.span(2, 20) == (Interval{0, 15}));
        QVERIFY(infoAfter(shifted, {"flip axis=y"}).validArea.span(7, 20) == (Interval{5, 20}));
        QCOMPARE(infoAfter(shifted, {"flip axis=y"}).validArea.span(8, 20).size(), 0);
        QVERIFY(infoAfter(shifted, {"crop x=3 y=2"}).validArea.span(0, 17) == (Interval{2, 17}));
        QCOMPARE(infoAfter(shifted, {"crop x=3"}).validArea.fill(), 7);
        QVERIFY(infoAfter(shifted, {"crop x=5 y=2"}).validArea.isWhole());
    }

    void rolesFollowTheChannels() {
        const ImageInfo rgba{{1, 1, 4}, SampleType::u8, {true, true}};
        QVERIFY(infoAfter(rgba, {"channel last=3"}).roles == ChannelRoles{.rgb = true});
        QVERIFY(infoAfter(rgba, {"channel channel=4"}).roles == ChannelRoles());
        QVERIFY(infoAfter(rgba, {"gray"}).roles == ChannelRoles{.alpha = true});
    }

    void labelsStayLabelsWhereTheirValuesDo() {
        const ImageInfo labels{{1, 1, 1, 2}, SampleType::u32, {}, ImageKind::labels3d};
        QCOMPARE(infoAfter(labels, {"convert type=u16", "flip", "crop"}).kind, ImageKind::labels3d);
        QCOMPARE(infoAfter(labels, {"project"}).kind, ImageKind::labels2d);
        QCOMPARE(infoAfter(labels, {"convert scale=range"}).kind, ImageKind::intensity);
        VERIFY_CONTAINS(refusalOf(labels, "invert"), "labels");
    }

    void refusesWhatLiesOutside() {
        const ImageInfo stack{{20, 10, 2, 3}};
        VERIFY_CONTAINS(refusalOf(stack, "crop x=15 width=6"), "only 20");
        VERIFY_CONTAINS(refusalOf(stack, "crop y=10"), "only 10");
        VERIFY_CONTAINS(refusalOf(stack, "crop first_slice=4"), "no slice 4");
        VERIFY_CONTAINS(refusalOf(stack, "channel channel=3"), "no channel 3");
        VERIFY_CONTAINS(refusalOf(stack, "convert min=3"), "scale=range");
    }
};

QTEST_GUILESS_MAIN(TestBasicOperations)
#include "test_basic_operations.moc"
