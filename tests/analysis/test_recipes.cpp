#include <map>

#include "io/image_file.hpp"
#include "io/pipeline_file.hpp"
#include "io/recipe_samples.hpp"
#include "io/recipes.hpp"
#include "io/synthetic_field.hpp"
#include "tests/analysis/columns.hpp"
#include "tests/support/images.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

using Steps = std::vector<std::string>;

Steps stepsOf(const char* recipe, Steps before = {}, const Steps& after = {}) {
    for (const Step& step : resolvePipeline(recipe)) before.push_back(formatStep(step));
    before.insert(before.end(), after.begin(), after.end());
    return before;
}

ImagePtr realImage(const QString& name) {
    return HostImage::copyOf(*openImage(testDataPath("real/" + name)));
}

ImagePtr sampleOf(const char* recipe) {
    return HostImage::copyOf(*findRecipe(recipe)->sample());
}

int countOf(const ImagePtr& image, const Steps& steps) {
    return static_cast<int>(tableOfSteps(currentDevice(), image, steps).rowCount());
}

/// A pair of objects matches when they share more than half of their union.
double f1Score(const HostImage& found, const HostImage& truth) {
    const std::vector<double> ours = samplesOf(found);
    const std::vector<double> theirs = samplesOf(truth);
    std::map<double, int> ourAreas;
    std::map<double, int> theirAreas;
    std::map<std::pair<double, double>, int> overlaps;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        if (ours[i] != 0) ++ourAreas[ours[i]];
        if (theirs[i] != 0) ++theirAreas[theirs[i]];
        if (ours[i] != 0 && theirs[i] != 0) ++overlaps[{ours[i], theirs[i]}];
    }
    const auto matches = std::ranges::count_if(overlaps, [&](const auto& overlap) {
        return 3 * overlap.second > ourAreas[overlap.first.first] + theirAreas[overlap.first.second];
    });
    return 2.0 * static_cast<double>(matches) / static_cast<double>(ourAreas.size() + theirAreas.size());
}

/// A camera's noise over uneven light, with some nuclei of this radius in a row.
ImagePtr field(int side, int nuclei, double radius, double corner = 400) {
    SyntheticField light(side, side, side);
    light.addBackground(corner, 400);
    for (int i = 1; i <= nuclei; ++i)
        light.add(
            {i * side / (nuclei + 1.0), side / 3.0, radius, 0.8 * radius, 1.0 * i, 300, radius / 8, 0.2});
    auto image = std::make_shared<HostImage>(ImageInfo{{side, side}, SampleType::u16});
    light.expose(image->view(), {}, 2, 10);
    return image;
}

/// The mean step between horizontal neighbours.
double roughnessOf(const HostImage& image) {
    const std::vector<double> samples = samplesOf(image);
    double sum = 0;
    for (std::size_t i = 1; i < samples.size(); ++i) sum += std::abs(samples[i] - samples[i - 1]);
    return sum / static_cast<double>(samples.size());
}

}  // namespace

#define VERIFY_NEAR(value, expected, allowed) \
    QVERIFY2(std::abs((value) - (expected)) <= (allowed), concat(value).c_str())

class TestRecipes : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void anUnknownNameListsTheRecipes() {
        VERIFY_CONTAINS(messageOf<Error>([] { resolvePipeline("count_nuclei"); }),
                        "count-nuclei, size-particles");
    }

    void countsTheNucleiOfItsSample() {
        const int count = countOf(sampleOf("count-nuclei"), stepsOf("count-nuclei"));
        VERIFY_NEAR(count, sampleNucleusCount, 5);
    }

    void findsAFewNucleiOfAnySize() {
        for (const double radius : {4, 12, 50})
            QCOMPARE(countOf(field(600, 3, radius), stepsOf("count-nuclei")), 3);
    }

    void aBlankFieldHasNoObjects() {
        const ImageInfo small{{200, 200}, SampleType::u16};
        for (const char* recipe : {"count-nuclei", "size-particles"}) {
            for (const ImagePtr& blank :
                 {field(100, 0, 0), field(1024, 0, 0), field(700, 0, 0, 200),
                  makeImage(small, Content::noise), makeImage(small, Content::constant)}) {
                QCOMPARE(countOf(blank, stepsOf(recipe)), 0);
            }
            QCOMPARE(countOf(field(512, 0, 0), stepsOf(recipe, {"rotate angle=10"})), 0);
            QCOMPARE(countOf(field(256, 0, 0), stepsOf(recipe, {"resize scale=2"})), 0);
        }
    }

    void matchesAnnotatedNucleiAtThreeSizes() {
        SKIP_WITHOUT_TEST_DATA();
        for (const double scale : {0.5, 1.0, 2.0}) {
            const std::string resize = concat("resize scale=", scale);
            const ImagePtr found = runSteps(currentDevice(), realImage("truth/dsb2018_nuclei.tif"),
                                            stepsOf("count-nuclei", {resize}));
            const ImagePtr truth =
                runSteps(currentDevice(), realImage("truth/dsb2018_nuclei_labels.tif"), {"label", resize});
            const double score = f1Score(*found, *truth);
            qInfo("F1 at %g times the size: %.3f", scale, score);
            QVERIFY(score >= 0.8);
        }
    }

    void aSlightRotationKeepsTheCount() {
        SKIP_WITHOUT_TEST_DATA();
        const ImagePtr image = realImage("nuclei_16bit_calibrated_imagej.tif");
        const int upright = countOf(image, stepsOf("count-nuclei"));
        QVERIFY(upright >= 17);
        VERIFY_NEAR(countOf(image, stepsOf("count-nuclei", {"rotate angle=1"})), upright, 2);
    }

    void sizesDisksOnASlope() {
        const std::array radii{5.0, 9.0, 16.0, 25.0, 40.0};
        SyntheticField light(300, 600, 1);
        light.addBackground(20, 120);
        for (std::size_t i = 0; i < radii.size(); ++i)
            light.add({150, 70.0 + 110.0 * i, radii[i], radii[i], 0, 90, 0.7});
        auto image =
            std::make_shared<HostImage>(ImageInfo{.shape = {300, 600}, .calibration = {{2, 2, 1}, "nm"}});
        light.expose(image->view(), {}, 0, 4);

        const std::vector<double> widths =
            numbersIn(tableOfSteps(currentDevice(), image, stepsOf("size-particles")), "major");
        QCOMPARE(widths.size(), radii.size());
        for (std::size_t i = 0; i < radii.size(); ++i) VERIFY_NEAR(widths[i], 4 * radii[i], 2);
    }

    void findsTheParticlesOfItsSample() {
        Steps steps = stepsOf("size-particles");
        const Table table = tableOfSteps(currentDevice(), sampleOf("size-particles"), steps);

        steps[steps.size() - 2] = "filter_objects min_area=50";
        const int withCutOnes = countOf(sampleOf("size-particles"), steps);
        VERIFY_NEAR(withCutOnes, sampleParticleCount, 1);
        QVERIFY(static_cast<int>(table.rowCount()) < withCutOnes);
    }

    void findsTheCoins() {
        SKIP_WITHOUT_TEST_DATA();
        QCOMPARE(countOf(realImage("coins.png"), stepsOf("size-particles")), 24);
    }

    void givesThePorosityOfASpecimen() {
        const PorousSample sample = porousSample();
        const Steps steps = stepsOf("denoise-ct", {},
                                    {"threshold", "fill_holes id=specimen",
                                     "threshold input=denoised dark=true", "statistics within=specimen"});
        const Table table = tableOfSteps(currentDevice(), HostImage::copyOf(*sample.image), steps);
        const double porosity = numbersIn(table, "fraction").at(0);
        qInfo("Porosity %.4f, truly %.4f", porosity, sample.porosity);
        VERIFY_NEAR(porosity, sample.porosity, 0.05 * sample.porosity);
    }

    void edgesStandOutFromTheNoise() {
        const ImagePtr edges = runSteps(currentDevice(), field(200, 1, 30), stepsOf("find-edges"));
        const auto strongest = [&](Interval columns) {
            Exact most = 0;
            for (int x = columns.begin; x < columns.end; ++x) most = std::max(most, sampleAt(*edges, x, 67));
            return most;
        };
        QVERIFY(strongest({65, 85}) > 4 * strongest({0, 60}));
        QCOMPARE(runSteps(currentDevice(), sampleOf("find-edges"), stepsOf("find-edges"))->info().type,
                 SampleType::f32);
    }

    void flattensTheColoursOfItsSample() {
        const ImagePtr part =
            runSteps(currentDevice(), sampleOf("segment-colors"), {"crop x=200 y=200 width=160 height=120"});
        const ImagePtr flat = runSteps(currentDevice(), part, stepsOf("segment-colors"));
        QVERIFY(roughnessOf(*flat) < roughnessOf(*part) / 3);
        const auto [darkest, lightest] = std::ranges::minmax(samplesOf(*flat));
        QVERIFY(darkest < 100 && lightest > 220);
    }
};

QTEST_GUILESS_MAIN(TestRecipes)
#include "test_recipes.moc"
