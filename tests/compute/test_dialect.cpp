#include "compute/device/transfer.hpp"
#include "compute/kernels/border.hpp"
#include "compute/kernels/launching.hpp"
#include "tests/support/qt_support.hpp"
#include "tests/support/reference.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

constexpr std::string_view pickKernel = R"(
#include "kernels/ordered_lanes.cl"
KERNEL pick(INPUT(Sample, in), OUTPUT(Sample, out)) {
    const Strip strip = own_strip(out, 1);
    if (strip.rows <= 0) return;
    const __global Sample* at = AT(in, strip.plane, strip.x, strip.y);
    const Ordered greater = max_ordered(load_ordered(at, -3), load_ordered(at, 2));
    store_ordered(AT(out, strip.plane, strip.x, strip.y), min_ordered(greater, load_ordered(at, 1)));
})";

DeviceImage uploaded(Device& device, const HostImage& image) {
    DeviceImage result(device, image.info(), image.info().region());
    upload(device, image, result);
    return result;
}

}  // namespace

class TestDialect : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void orderedLanesKeepOrderAndPosition() {
        Device& device = currentDevice();
        for (const auto& [type, lanes] : {std::pair{SampleType::u8, 2},
                                          {SampleType::u8, 16},
                                          {SampleType::u16, 2},
                                          {SampleType::i16, 8},
                                          {SampleType::f32, 1},
                                          {SampleType::i64, 2}}) {
            const ImagePtr image = makeImage({{77, 5}, type}, Content::extremes);
            const Region whole = image->info().region();
            const DeviceImage input = withBorder(device, uploaded(device, *image), whole, {3}, {});
            const DeviceImage output(device, image->info(), whole);
            device.launch({.file = "generated.cl",
                           .entry = "pick",
                           .group = stripGroup(device),
                           .type = type,
                           .lanes = lanes,
                           .generate = [] { return std::string(pickKernel); }},
                          stripItems(output, lanes, 1), input, output);

            const HostImage result(image->info());
            download(device, output, result.view());
            const auto expected = [&](int x, int y, PlaneIndex plane) {
                const auto at = [&](int dx) { return borderedSample(*image, x + dx, y, plane, "nearest"); };
                return std::min(std::max(at(-3), at(2)), at(1));
            };
            QCOMPARE(difference(result, expectFiltered(image, type, Tolerance::exact, expected)).c_str(), "");
        }
    }

    void haloFollowsTheBorderRule() {
        Device& device = currentDevice();
        const ImagePtr image = makeImage({{140, 41, 2, 3}, SampleType::u16}, Content::noise);
        const Region whole = image->info().region();
        for (const auto& [name, rule] : {std::pair{"nearest", BorderRule::nearest},
                                         {"mirror", BorderRule::mirror},
                                         {"zero", BorderRule::constant}}) {
            for (const Halo halo : {Halo{2, 3}, Halo{32, 0}, Halo{150, 90}, Halo{1, 1, 4}}) {
                const Region padded = whole.grown(halo);
                std::vector<std::uint16_t> samples(padded.sampleCount());
                const auto view =
                    HostView::compact(reinterpret_cast<std::byte*>(samples.data()), SampleType::u16, padded);
                download(device,
                         withBorder(device, uploaded(device, *image), whole, halo, {rule}).view(padded),
                         view);

                std::vector<std::uint16_t> expected;
                for (const auto& [x, y, plane] : positionsIn(padded))
                    expected.push_back(borderedSample(*image, x, y, plane, name));
                QVERIFY2(samples == expected, concat(name, ", halo ", halo.x).c_str());
            }
        }
    }

    void transfersSpanSeveralStagingAreas() {
        const ImagePtr image = makeImage({{2501, 1500, 3}, SampleType::u16, {.rgb = true}}, Content::noise);
        const HostImage back(image->info());
        download(currentDevice(), uploaded(currentDevice(), *image), back.view());
        QVERIFY(std::memcmp(back.data(), image->data(), image->info().region().sampleCount() * 2) == 0);
    }
};

QTEST_GUILESS_MAIN(TestDialect)
#include "test_dialect.moc"
