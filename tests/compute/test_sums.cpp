#include <random>

#include "compute/ops/histogram/counting.hpp"
#include "tests/reference/selected_samples.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;
using enum SampleType;

namespace {

using Counts = std::vector<std::int64_t>;
using Samples = std::vector<double>;

ImagePtr filled(const ImageInfo& info, double value) {
    return makeImage(info, [=](int, int, PlaneIndex) { return value; });
}

ImagePtr row(SampleType type, const Samples& samples) {
    return makeImage({{static_cast<int>(samples.size()), 1}, type}, samples);
}

template <class T = double>
std::vector<T> column(const ImagePtr& image, const std::vector<std::string>& steps, std::string_view name) {
    const Table table = tableOfSteps(currentDevice(), image, steps);
    return std::get<std::vector<T>>(std::ranges::find(table.columns, name, &Column::name)->values);
}

Counts counts(const ImagePtr& image, const std::string& step) {
    return column<std::int64_t>(image, {step}, "count");
}

Samples result(const ImagePtr& image, const std::vector<std::string>& steps) {
    return samplesOf(*runSteps(currentDevice(), image, steps));
}

Exact lastSample(const ImagePtr& image, const std::string& step) {
    const Shape shape = image->info().shape;
    return sampleAt(*runSteps(currentDevice(), image, {step}), shape.width - 1, shape.height - 1);
}

std::ptrdiff_t maskArea(const ImagePtr& image, const std::vector<std::string>& steps) {
    return std::ranges::count(result(image, steps), 255);
}

AutoValues autoValues(const ImagePtr& image, const std::vector<std::string>& steps) {
    const NodePtr node = Plan(image, parsePipeline(steps)).result();
    Evaluator evaluator(currentDevice());
    evaluator.read(node, node->info.region());
    return evaluator.report(node)->autoValues;
}

QString refusal(const ImageInfo& info, const std::vector<std::string>& steps) {
    return messageOf<UsageError>([&] { tableOfSteps(currentDevice(), filled(info, 1), steps); });
}

/// Bright blocks on a textured ground, for which scikit-image 0.26 gave the levels below.
ImagePtr blocks(SampleType type, double scale = 1, double offset = 0) {
    return makeImage({{160, 120}, type}, [=](int x, int y, PlaneIndex) {
        const int block = (x / 20 + y / 15) % 5 == 0 ? 60 + (x + 3 * y) % 90 : 0;
        return (20 + (x * 7 + y * 13) % 31 + x * y % 17 + block) * scale + offset;
    });
}

/// Slice 1 has a square of the given height above noise of deviation 10, and slice 2 has only the noise.
ImagePtr noisyFields(double height) {
    std::mt19937 random;
    std::normal_distribution<double> noise(1000, 10);
    return makeImage({{200, 200, 1, 2}, u16}, [&](int x, int y, PlaneIndex plane) {
        return std::round(noise(random) + (plane.slice == 0 && x < 50 && y < 50 ? height : 0));
    });
}

}  // namespace

class TestSums : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void sumsNeitherWrapNorStall() {
        QVERIFY(lastSample(filled({{3000, 3000}, u8}, 255), "cumsum axis=xy") == 2'295'000'000);
        QVERIFY(lastSample(filled({{5000, 5000}, f32}, 1), "cumsum axis=xy") == 25'000'000);
        QVERIFY(lastSample(filled({{1, 70'000}, u16}, 65535), "cumsum axis=y") == 4'587'450'000);
        QCOMPARE(result(row(f32, {0x1p24, 1, 1, 1, 1}), {"cumsum"}).back(), 0x1p24 + 4);
    }

    void sumsOfI64SaturateAndRecover() {
        const ImagePtr sums =
            runSteps(currentDevice(), row(i64, {0x1p62, 0x1p62, 0x1p62, -0x1p63, -1}), {"cumsum"});
        QVERIFY(sampleAt(*sums, 2, 0) == INT64_MAX);
        QVERIFY(sampleAt(*sums, 4, 0) == (std::int64_t{1} << 62) - 1);
    }

    void outliersStayInTheirWindowsOfTheMean() {
        for (const double outlier : {1e30, -3e38, double{INFINITY}}) {
            const ImagePtr image = makeImage(
                {{40, 30}, f32}, [=](int x, int y, PlaneIndex) { return x == 5 && y == 5 ? outlier : 0.25; });
            const Samples means = result(image, {"mean radius=1"});
            QCOMPARE(std::ranges::count(means, 0.25), 40 * 30 - 9);
            QCOMPARE(static_cast<float>(means[6 * 40 + 6]), static_cast<float>(outlier / 9));
        }
    }

    void zerosFallInTheFirstBin() {
        const Counts found = counts(filled({{10, 10}, u16}, 0), "histogram bins=1000 min=0 max=999");
        QCOMPARE(found.size(), 1000);
        QCOMPARE(found.front(), 100);
    }

    void tenthsFallAsInNumPy() {
        const Samples tenths{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, INFINITY, -INFINITY, NAN};
        QCOMPARE(counts(row(f32, tenths), "histogram bins=10"), (Counts{1, 1, 1, 1, 1, 1, 1, 1, 1, 2}));
        if (!currentDevice().limits().hasDoubles) return;
        QCOMPARE(counts(row(f64, tenths), "histogram bins=10"), (Counts{1, 1, 2, 0, 1, 2, 1, 0, 1, 2}));
    }

    void samplesBesideEveryEdgeFindTheirBins() {
        std::mt19937 random;
        for (int trial = 0; trial < 120; ++trial) {
            const SampleType type = std::array{f32, u16, i16, u8, i32}[trial % 5];
            const double low = (static_cast<double>(random() % 2000) - 500) / (trial % 2 == 0 ? 1 : 7);
            const double high = low + static_cast<double>(1 + random() % (1 << (trial % 17 + 1)));
            const int bins = 1 + static_cast<int>(random() % (trial % 3 == 0 ? 20 : 3000));
            const std::vector<double> edges = equalEdges(low, high, bins);
            const ImagePtr image = makeImage({{bins + 1, 3}, type}, [&](int x, int y, PlaneIndex) -> Exact {
                const auto edge = static_cast<float>(edges[x]);
                if (type == f32) return y == 1 ? edge : std::nextafter(edge, y == 0 ? -INFINITY : INFINITY);
                return std::clamp(std::round(edges[x]) + y - 1, lowestSample(type), highestSample(type));
            });
            const std::string step = concat("histogram bins=", bins, " min=", low, " max=", high);
            QVERIFY2(counts(image, step) == countsBetween(*image, image->info().region(), edges, high),
                     step.c_str());
        }
    }

    void regionsMayStartAtAnyColumn() {
        for (const SampleType type : fastTypes) {
            const ImagePtr image = makeImage({{203, 40, 1, 3}, type}, Content::scene);
            Evaluator evaluator(currentDevice());
            const auto lazy = evaluator.lazyImage(Plan(image, {}).result());
            for (const Interval columns : {Interval{5, 6}, Interval{67, 198}}) {
                const Region region{columns, {3, 30}, {}, {1, 3}};
                QVERIFY(sampleRange(*lazy, region) == selectedRange(*image, region));
                QCOMPARE(countSamples(*lazy, region, {20, {0, 250}}),
                         countsBetween(*image, region, equalEdges(0, 250, 20), 250));
            }
        }
    }

    void levelsAreThoseOfScikitImage() {
        const std::array<std::pair<ImagePtr, Samples>, 3> expected{
            {{blocks(u8), {95, 80.19442, 67}},
             {blocks(u16, 100, 3000), {12500, 11019.442, 8001}},
             {blocks(f32, 0.25), {23.661133, 20.048607, 12.862305}}}};
        for (const auto& [image, levels] : expected) {
            for (int method = 0; method < 3; ++method) {
                const std::string step =
                    concat("threshold method=", std::array{"otsu", "li", "triangle"}[method]);
                const AutoValues found = autoValues(image, {step});
                QVERIFY2(std::abs(found.at("level") - levels[method]) < 1e-3,
                         concat(step, ": ", found.at("level")).c_str());
                QCOMPARE(result(image, {concat("threshold method=manual min=", found.at("min"))}),
                         result(image, {step}));
            }
        }
        QCOMPARE(maskArea(blocks(u8), {"threshold method=sauvola radius=7"}), 12494);
    }

    void aGivenLevelReplacesTheMethods() {
        QCOMPARE(result(row(u8, {0, 5, 10, 200}), {"threshold min=5"}), (Samples{0, 255, 255, 255}));
        QCOMPARE(result(row(f32, {0.1, 0.2, 0.3, NAN}), {"threshold dark=true max=0.2"}),
                 (Samples{255, 255, 0, 0}));
    }

    void colorIsThresholdedByItsGrey() {
        const ImagePtr image = makeImage({{203, 75, 4, 2}, u8, {.rgb = true, .alpha = true}}, Content::scene);
        for (const std::string step : {"threshold", "threshold method=sauvola"})
            QCOMPARE(result(image, {step}), result(image, {"gray", step}));
    }

    void aBlankFieldStaysEmpty() {
        for (const std::string method : {"otsu", "li", "triangle", "sauvola k=0", "triangle dark=true"}) {
            const std::string step = "threshold method=" + method;
            QVERIFY(maskArea(noisyFields(0), {step}) > 0);
            QCOMPARE(maskArea(noisyFields(0), {step + " min_contrast=4"}), 0);
            QCOMPARE(
                maskArea(noisyFields(0), {"gaussian sigma=2", "convert type=f32", step + " min_contrast=4"}),
                0);
        }
        QCOMPARE(maskArea(noisyFields(200), {"threshold min_contrast=4 per=plane"}), 2500);
    }

    void aStackHasOneLevel() {
        QCOMPARE(maskArea(noisyFields(200), {"threshold"}), 2500);
        QCOMPARE(column(noisyFields(200), {"threshold", "statistics"}, "fraction"), Samples{2500.0 / 80000});
    }

    void whatAWarpFilledInIsNotData() {
        const ImagePtr image = blocks(u16, 10, 33000);
        const double turned =
            autoValues(image, {"rotate angle=1 interpolation=nearest", "threshold"}).at("level");
        QVERIFY(std::abs(turned - autoValues(image, {"threshold"}).at("level")) <= 20);

        const ImagePtr flat = filled({{90, 70}, u8}, 3);
        const std::string turn = "rotate angle=30 fill=200";
        const auto valid = std::ranges::count(result(flat, {turn}), 3);
        QCOMPARE(result(flat, {turn, "cumsum axis=xy"}).back(), 3.0 * valid);
        QCOMPARE(std::ranges::count(result(flat, {turn, "mean radius=9"}), 3), valid);
        QCOMPARE(maskArea(flat, {turn, "threshold method=manual min=1"}), valid);
    }

    void statisticsKeepInfinitiesAndSmallDeviations() {
        const ImagePtr infinite = row(f32, {1, 2, INFINITY, NAN, 4});
        QCOMPARE(column(infinite, {"statistics"}, "median"), Samples{3});
        QCOMPARE(column(infinite, {"statistics"}, "max"), Samples{INFINITY});
        if (!currentDevice().limits().hasDoubles) return;
        QCOMPARE(column(row(f64, {1e15 - 1, 1e15 + 1}), {"statistics"}, "std"), Samples{1});
    }

    void refusalsNameTheCause() {
        VERIFY_CONTAINS(refusal({{4, 4, 3}}, {"threshold", "statistics"}), "3 channels");
        VERIFY_CONTAINS(refusal({{4, 4, 3}}, {"threshold channel=4", "statistics"}), "no channel 4");
        VERIFY_CONTAINS(refusal({}, {"threshold method=sauvola min=3", "statistics"}), "method=manual");
        VERIFY_CONTAINS(refusal({}, {"histogram min=5 max=2"}), "above max");
        VERIFY_CONTAINS(refusal({{1, 1, 1, 40}}, {"histogram bins=1048576 per=plane"}), "fewer bins");
        VERIFY_CONTAINS(refusal({{4, 4}, f32}, {"math operation=and with=1", "statistics"}), "integers");
        VERIFY_CONTAINS(refusal({}, {"math operation=or with=256", "statistics"}), "u8 can hold");
        VERIFY_CONTAINS(refusal({{4, 4, 1, 3}}, {"project", "statistics within=source"}), "3 slices");
    }
};

QTEST_GUILESS_MAIN(TestSums)
#include "test_sums.moc"
