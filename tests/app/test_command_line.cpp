#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include "compute/ops/registry.hpp"
#include "tests/io/file_checks.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

using Samples = std::vector<double>;

struct Outcome {
    int status;
    QString output;
    QString errors;

    QJsonDocument json() const { return QJsonDocument::fromJson(output.toUtf8()); }
};

}  // namespace

#define VERIFY_RUNS(command)                                       \
    do {                                                           \
        const Outcome outcome = run(command);                      \
        QVERIFY2(outcome.status == 0, qPrintable(outcome.errors)); \
    } while (false)

#define VERIFY_FAILS(command, expectedStatus, cause) \
    do {                                             \
        const QStringList before = folder_->names(); \
        const Outcome outcome = run(command);        \
        VERIFY_CONTAINS(outcome.errors, cause);      \
        QCOMPARE(outcome.status, expectedStatus);    \
        QCOMPARE(folder_->names(), before);          \
    } while (false)

class TestCommandLine : public QObject {
    Q_OBJECT

    std::optional<ScratchFolder> folder_;
    QProcessEnvironment environment_;

    /// Without a display, in the scratch folder. Single quotes group words.
    Outcome run(QString command) const {
        QProcess process;
        process.setProcessEnvironment(environment_);
        process.setWorkingDirectory(folder_->path());
        process.start(RETICLE_PROGRAM, QProcess::splitCommand(command.replace('\'', '"')));
        process.waitForFinished(-1);
        return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                process.readAllStandardOutput(), process.readAllStandardError()};
    }

    Samples samplesIn(const QString& name) const { return samplesOf(*load(*folder_ / name)); }

    void hideDevices() {
        environment_.insert("OCL_ICD_VENDORS", *folder_ / "none");
        environment_.remove("OCL_ICD_FILENAMES");
        environment_.insert("CUDA_VISIBLE_DEVICES", "-1");
    }

private slots:
    void init() {
        folder_.emplace();
        environment_ = QProcessEnvironment::systemEnvironment();
        for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) environment_.remove(name);
        const ImageInfo info{
            .shape = {3, 1, 2}, .type = SampleType::u16, .calibration = {{100, 100, 1}, "nm"}};
        saveImage(*folder_ / "in.tif", *makeImage(info, Samples{1, 2, 3, 100, 200, 4095}));
    }

    void describesAnImage() {
        const QJsonObject info = run("info in.tif --json").json().object();
        const QJsonObject expected{{"width", 3},
                                   {"height", 1},
                                   {"channels", 2},
                                   {"slices", 1},
                                   {"frames", 1},
                                   {"type", "u16"},
                                   {"pixel_size", QJsonArray{100, 100, 1}},
                                   {"unit", "nm"}};
        for (const QString& key : expected.keys()) QCOMPARE(info[key], expected[key]);
        VERIFY_CONTAINS(run("info in.tif").output, "100 × 100 nm");
    }

    void listsOperationsAndDevices() {
        const QJsonArray operations = run("ops --json").json().array();
        QCOMPARE(operations.size(), std::ssize(allOperations()));
        QCOMPARE(run("ops flip --json").json()[0]["parameters"][0]["default"], "x");
        VERIFY_CONTAINS(run("ops median").output, "radius=");
        VERIFY_CONTAINS(run("ops").output, "median");
        VERIFY_FAILS("ops medain", 2, "medain");
        VERIFY_RUNS("run in.tif -s flip -o out.tif --device " +
                    run("devices --json").json()[0]["id"].toString());
    }

    void referencePageIsCurrent() {
        QVERIFY2(run("ops --markdown").output == contentsOf(OPERATIONS_PAGE),
                 "run: reticle ops --markdown > docs/operations.md");
    }

    void appliesPipelineThenStepsThenSettings() {
        folder_->write("p.json",
                       R"({"version": 1, "steps": [{"op": "invert", "id": "negative", "level": 5000}]})");
        VERIFY_RUNS(
            "run -s 'crop x=1' in.tif -p p.json -s flip --set negative.level=4095 --set crop.width=2 -o "
            "out.tif");
        QCOMPARE(samplesIn("out.tif"), (Samples{4092, 4093, 0, 3895}));
        QVERIFY(openImage(*folder_ / "out.tif")->info().calibration == (Calibration{{100, 100, 1}, "nm"}));

        VERIFY_RUNS("run in.tif -p out.tif -o again.tif");
        QCOMPARE(contentsOf(*folder_ / "again.tif"), contentsOf(*folder_ / "out.tif"));
    }

    void worksOnOneChannel() {
        VERIFY_RUNS("run in.tif --channel 2 -s invert -s 'flip input=source' -o out.tif");
        QCOMPARE(samplesIn("out.tif"), (Samples{4095, 200, 100}));
        VERIFY_FAILS("run in.tif --channel 3 -o x.tif", 2, "no channel 3");
        VERIFY_FAILS("run in.tif --channel 1 -s 'crop x=7' -o x.tif", 2, "step 1 (crop)");
        VERIFY_CONTAINS(run("run in.tif --channel 2 -s 'histogram bins=1 min=0 max=5000'").output,
                        "\n2,0,5000,3,3");
    }

    void calibratesTheSource() {
        VERIFY_RUNS("run in.tif --pixel-size 0.5µm -s 'crop x=1um input=source' -o out.tif");
        QCOMPARE(samplesIn("out.tif"), (Samples{3, 4095}));
        VERIFY_RUNS("run in.tif -p out.tif -o again.tif");
        QVERIFY(openImage(*folder_ / "again.tif")->info() == openImage(*folder_ / "out.tif")->info());
        VERIFY_RUNS("run in.tif --pixel-size 0.2um,300nm,1um -o voxels.tif");
        QVERIFY(openImage(*folder_ / "voxels.tif")->info().calibration == (Calibration{{0.2, 0.3, 1}, "um"}));
        for (const QString size : {"0.2", "0,2um", "-1um", "0um"})
            VERIFY_FAILS("run in.tif -o x.tif --pixel-size=" + size, 2, "--pixel-size");
    }

    void savesOrPrintsTheTable() {
        const QString command = "run in.tif --channel 1 -s 'histogram bins=2 min=0 max=4'";
        const QString expected = "channel,bin_start,bin_end,count,cumulative\n1,0,2,1,1\n1,2,4,2,3\n";
        VERIFY_RUNS(command + " --table t.csv");
        QCOMPARE(contentsOf(*folder_ / "t.csv"), expected);
        QCOMPARE(run(command).output, expected);
    }

    void sumsAFolderOfSlices() {
        QDir(folder_->path()).mkdir("z");
        for (const char* name : {"z/1.tif", "z/2.tif"})
            saveImage(*folder_ / name, *makeImage({{1, 1}, SampleType::u16}, Samples{60'000}));
        VERIFY_RUNS("run z --stack -s 'project method=sum' -o sum.tif");
        QCOMPARE(samplesIn("sum.tif"), Samples{120'000});
        VERIFY_FAILS("run z -o x.tif", 2, "--stack");
        VERIFY_FAILS("run z --stack -o z/1.tif --overwrite", 2, "among the slices");
    }

    void namesTheCauseOfEachFailure() {
        folder_->write("bad.json", "{");
        folder_->write("bad.tif", "II*");
        VERIFY_FAILS("run absent.tif -o x.tif", 1, "absent.tif");
        VERIFY_FAILS("run bad.tif -o x.tif", 1, "bad.tif");
        VERIFY_FAILS("run in.tif -s sobel --channel 1 -o x.png", 1, "convert");
        VERIFY_FAILS("run in.tif -s medain -o x.tif", 2, "medain");
        VERIFY_FAILS("run in.tif -s 'median radius=-1' -o x.tif", 2, "radius");
        VERIFY_FAILS("run in.tif -s median radius=2 -o x.tif", 2, "quotes");
        VERIFY_FAILS("run in.tif -p bad.json -o x.tif", 2, "bad.json");
        VERIFY_FAILS("run in.tif -s flip -s flip --set flip.axis=y -o x.tif", 2, "2 flip steps");
        VERIFY_FAILS("run in.tif -s flip --set median.radius=1 -o x.tif", 2, "median");
        VERIFY_FAILS("run in.tif -s flip --device cuda:99 -o x.tif", 2, "cuda:99");
        VERIFY_FAILS("run in.tif -s flip --table x.csv -o x.tif", 2, "no step makes a table");
        VERIFY_FAILS("run in.tif -s flip", 2, "-o");
        VERIFY_FAILS("run in.tif --frobnicate", 2, "--frobnicate");
        VERIFY_FAILS("--device cuda:99 run in.tif -o x.tif", 2, "after the subcommand");
        VERIFY_FAILS("in.tif", 2, "no display");
    }

    void replacesOnlyWhenAskedAndNeverTheInput() {
        const QByteArray input = contentsOf(*folder_ / "in.tif");
        folder_->write("old.tif", "precious");
        QFile::link(*folder_ / "in.tif", *folder_ / "link.tif");
        VERIFY_FAILS("run in.tif -o old.tif", 1, "--overwrite");
        VERIFY_FAILS("run in.tif -s histogram -o new.tif --table old.tif", 1, "--overwrite");
        VERIFY_FAILS("run in.tif -s histogram -o new.tif --table ./new.tif", 2, "both");
        for (const QString output : {"-o ./in.tif", "-o link.tif", "--table in.tif"}) {
            VERIFY_FAILS("run in.tif -s histogram --overwrite " + output, 2, "is the input");
        }
        QCOMPARE(contentsOf(*folder_ / "old.tif"), "precious");
        VERIFY_RUNS("run in.tif -o old.tif --overwrite");
        QCOMPARE(contentsOf(*folder_ / "old.tif"), input);
        QCOMPARE(contentsOf(*folder_ / "in.tif"), input);
    }

    void convertsWithoutADevice() {
        hideDevices();
        VERIFY_RUNS("run in.tif -o out.tif");
        VERIFY_FAILS("run in.tif -s flip -o x.tif", 1, "install");
        QCOMPARE(run("devices --json").json(), QJsonDocument(QJsonArray()));
    }

    void runsTheSampleWithoutADisplay() {
        environment_.insert("TMPDIR", folder_->path());
        const Outcome outcome = run("");
        QCOMPARE(outcome.status, 0);
        const QString result = outcome.output.section("The result is ", 1).trimmed();
        QVERIFY(result.startsWith(folder_->path()));
        QVERIFY(std::ranges::max(samplesOf(*load(result))) > 0);
    }
};

QTEST_GUILESS_MAIN(TestCommandLine)
#include "test_command_line.moc"
