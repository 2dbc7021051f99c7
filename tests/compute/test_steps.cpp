#include <QDir>
#include <QTemporaryDir>

#include "compute/device/kernel_cache.hpp"
#include "compute/ops/registry.hpp"
#include "tests/support/images.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;

/// What needs no device: the step syntax, plans and the kernel cache's files.
class TestSteps : public QObject {
    Q_OBJECT

private slots:
    void everyDefaultReadsBackAndIsExplained() {
        for (const Operation& operation : allOperations()) {
            QVERIFY2(!operation.title.empty() && !operation.help.empty() && !operation.category.empty(),
                     operation.name.c_str());
            for (const Parameter& parameter : operation.parameters) {
                const std::string where = operation.name + ' ' + parameter.name;
                QVERIFY2(!parameter.help.empty(), where.c_str());
                QVERIFY2(parseValue(parameter, formatValue(parameter, parameter.defaultValue)) ==
                             parameter.defaultValue,
                         where.c_str());
            }
        }
    }

    void stepsAsPeopleTypeThem_data() {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("plain");
        const auto row = [](const char* typed, const char* plain) { QTest::newRow(typed) << typed << plain; };
        row("  median   radius = 7.0 ", "median radius=7");
        row("median radius=7px id=smooth", "median radius=7 id=smooth");
        row("median radius=2 \u00b5m border=zero", "median radius=2um border=zero");
        row("transform matrix=1, 0, 5, 0, 1, 0", "transform matrix=1,0,5,0,1,0");
        row("dilate mask=010,111,010", "dilate mask=010/111/010");
        row("dilate mask=0,1;1,1", "dilate mask=01/11");
        row("dilate mask=[[[0,1]], [[1,1]]]", "dilate mask=01|11");
    }

    void stepsAsPeopleTypeThem() {
        QFETCH(QString, typed);
        QFETCH(QString, plain);
        const Step step = parseStep(typed.toStdString());
        QCOMPARE(formatStep(step).c_str(), plain);
        QVERIFY(parseStep(plain.toStdString()) == step);
    }

    void badStepsNameTheCause_data() {
        QTest::addColumn<QString>("steps");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* steps, const char* message) {
            QTest::newRow(steps) << steps << message;
        };
        row("medain", "Did you mean median");
        row("despeckle", "median");
        row("median raduis=2", "no parameter \"raduis\". It takes radius");
        row("median 2", "NAME=VALUE");
        row("median radius=-1", "radius cannot be \"-1\"");
        row("median radius=1e9", "radius cannot be");
        row("median radius=1,5", "radius cannot be \"1,5\"");
        row("median radius=nan", "radius cannot be");
        row("median radius=1 radius=2", "given twice");
        row("median border=wrap", "one of nearest, mirror, zero");
        row("dilate mask=01/1", "all of one length");
        row("median id=source", "id cannot be");
        row("median id=a > sobel id=a", "step 2 (sobel): step 1 already has the id");
        row("median input=later > sobel id=later", "step 1 (median): no earlier step has the id \"later\"");
        row("sobel > median radius=2um", "step 2 (median): radius=2um needs an image calibrated");
    }

    void badStepsNameTheCause() {
        QFETCH(QString, steps);
        QFETCH(QString, message);
        const ImagePtr image = makeImage({{8, 8}}, Content::noise);
        VERIFY_CONTAINS(messageOf<UsageError>(
                            [&] { Plan(image, parsePipeline(split(steps.toStdString(), ">"))).result(); }),
                        message);
    }

    void stepsBeforeAFailingOneStayUsable() {
        const Plan plan(makeImage({{8, 8}}, Content::noise),
                        parsePipeline({"sobel", "median input=nothing", "sobel"}));
        QCOMPARE(plan.plannedSteps(), 1);
        QCOMPARE(plan.error()->stepIndex, 1);
        QCOMPARE(plan.result(0)->info.type, SampleType::f32);
    }

    void lengthsFollowTheCalibration() {
        const Arguments arguments(parseStep("median radius=600nm"), {{0.2, 0.1, 1}, "um"});
        QCOMPARE(arguments.length("radius"), 3.0);
        QCOMPARE(arguments.length("radius", SpaceAxis::y), 6.0);
        VERIFY_CONTAINS(messageOf<UsageError>([] {
                            Arguments(parseStep("median radius=1mm"), {{0.2, 0.2, 1}, "um"}).length("radius");
                        }),
                        "5000 pixels");
    }

    void theKernelCacheIgnoresDamagedEntries() {
        const QTemporaryDir folder;
        const KernelCache cache(folder.path().toStdString());
        const std::string binary("code\n\0more", 10);
        cache.store("key", binary);
        QVERIFY(cache.find("key") == binary);
        QVERIFY(!cache.find("other key"));

        const QFileInfoList entries = QDir(folder.path()).entryInfoList(QDir::Files);
        QCOMPARE(entries.size(), 1);
        QFile::resize(entries.front().filePath(), entries.front().size() - 1);
        QVERIFY(!cache.find("key"));
    }
};

QTEST_GUILESS_MAIN(TestSteps)
#include "test_steps.moc"
