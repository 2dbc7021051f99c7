#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QProcess>
#include <csignal>

#include "batch/batch.hpp"
#include "tests/io/file_checks.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

constexpr auto counting = " -s 'threshold method=otsu' -s label -s 'measure columns=area'";

struct Outcome {
    int status;
    QString output;
    QString errors;
};

/// `count` squares of four pixels in a row.
ImagePtr squares(int count, int slices = 1, int height = 8) {
    return makeImage({{64, height, 1, slices}, SampleType::u16}, [count](int x, int y, PlaneIndex) {
        return x < 4 * count && x % 4 >= 2 && y / 2 == 1 ? 1000 : 10;
    });
}

QString rowsOf(const QString& file, int count) {
    QString rows;
    for (int label = 1; label <= count; ++label) rows += QString("%1,%2,4\n").arg(file).arg(label);
    return rows;
}

struct Tally final : BatchObserver {
    void fileEnded(std::size_t, const FileOutcome&, bool) override { ++ended; }
    int ended = 0;
};

}  // namespace

#define VERIFY_ENDS(command, expectedStatus, message)                             \
    do {                                                                          \
        const Outcome outcome = run(command);                                     \
        VERIFY_CONTAINS(outcome.errors, message);                                 \
        QVERIFY2(outcome.status == (expectedStatus), qPrintable(outcome.errors)); \
    } while (false)

#define VERIFY_REFUSES(command, expectedStatus, cause) \
    do {                                               \
        const auto before = contentsUnder(".");        \
        VERIFY_ENDS(command, expectedStatus, cause);   \
        QVERIFY(contentsUnder(".") == before);         \
    } while (false)

class TestBatch : public QObject {
    Q_OBJECT

    std::optional<ScratchFolder> folder_;

    /// Single quotes group words. The program is passed to `wrapper`, if there is one.
    void start(QProcess& process, QString command, QStringList wrapper = {}) const {
        process.setWorkingDirectory(folder_->path());
        wrapper << RETICLE_PROGRAM << QProcess::splitCommand(command.replace('\'', '"'));
        const QString program = wrapper.takeFirst();
        process.start(program, wrapper);
    }

    Outcome run(const QString& command, const QStringList& wrapper = {}) const {
        QProcess process;
        start(process, command, wrapper);
        process.waitForFinished(-1);
        return {process.exitCode(), process.readAllStandardOutput(), process.readAllStandardError()};
    }

    void add(const QString& name, const ImagePtr& image) const {
        createFolder(QFileInfo(*folder_ / name).path());
        saveImage(*folder_ / name, *image, {.overwrite = true});
    }

    QString text(const QString& name) const { return contentsOf(*folder_ / name); }

    QMap<QString, QByteArray> contentsUnder(const QString& name, const QStringList& patterns = {}) const {
        const QDir root(*folder_ / name);
        QMap<QString, QByteArray> contents;
        QDirIterator files(root.path(), patterns, QDir::Files | QDir::Hidden, QDirIterator::Subdirectories);
        while (files.hasNext()) {
            const QString path = files.next();
            contents[root.relativeFilePath(path)] = contentsOf(path);
        }
        return contents;
    }

    QMap<QString, QByteArray> imagesUnder(const QString& name) const {
        return contentsUnder(name, {"*.tif", "*.tiff", "*.png"});
    }

    void addMany(int count, int height = 8) const {
        for (int i = 0; i < count; ++i) add(QString("in/%1.tif").arg(i), squares(1 + i % 9, 1, height));
    }

private slots:
    void init() { folder_.emplace(); }

    void mirrorsTheTreeAndCombinesTheTables() {
        add("in/b/x10.tif", squares(1));
        add("in/b/x2.tif", squares(2));
        add("in/a.png", squares(3));
        VERIFY_ENDS(QString("run in -o out --table out/t.csv --summary s.csv --overlays check") + counting, 0,
                    "] b/x2.tif: 2 objects");
        QCOMPARE(imagesUnder("out").keys(), (QStringList{"a.tif", "b/x10.tif", "b/x2.tif"}));
        QCOMPARE(std::ranges::max(samplesOf(*load(*folder_ / "out/a.tif"))), 3);
        QCOMPARE(text("out/t.csv"),
                 "file,label,area\n" + rowsOf("a.png", 3) + rowsOf("b/x2.tif", 2) + rowsOf("b/x10.tif", 1));

        const QStringList header = text("s.csv").section('\n', 0, 0).split(',');
        const QStringList row = text("s.csv").section('\n', 1, 1).split(',');
        QCOMPARE(row.mid(0, 3), (QStringList{"a.png", "ok", "3"}));
        const double level = row.value(header.indexOf("threshold.level")).toDouble();
        QVERIFY(level >= 10 && level < 1000);

        const ImagePtr overlay = load(*folder_ / "check/b/x2.png");
        const auto isGray = [&](int x, int y) {
            return sampleAt(*overlay, x, y, {0}) == sampleAt(*overlay, x, y, {1}) &&
                   sampleAt(*overlay, x, y, {1}) == sampleAt(*overlay, x, y, {2});
        };
        QVERIFY(isGray(0, 0) && !isGray(2, 2) && !isGray(6, 3) && isGray(10, 2));

        const QJsonValue record = QJsonDocument::fromJson(text("out/reticle-batch.json").toUtf8())[0];
        QCOMPARE("reticle " + record["reticle"].toString() + '\n', run("--version").output);
        QCOMPARE(record["pipeline"]["steps"][1]["op"], "label");
        QVERIFY(!record["devices"][0]["name"].toString().isEmpty());
    }

    void givesOneTableWithAndWithoutImages() {
        add("in/noise.tif", makeImage({{90, 70, 1, 3}, SampleType::u8}, Content::noise));
        for (const QString label : {"label", "label connectivity=4", "label volume=true"}) {
            const QString command =
                "run in -s 'threshold method=manual min=200' -s '" + label + "' -s measure --overwrite";
            VERIFY_ENDS(command + " -o out --table t.csv", 0, "1 of 1");
            QCOMPARE(run(command).output, text("t.csv"));
        }
    }

    void printsTheTableAndKeepsAllColumns() {
        add("a.tif", squares(1));
        add("b.tif", squares(1, 2));
        QCOMPARE(run(QString("run a.tif b.tif a.tif --device all") + counting).output,
                 "file,label,slice,area\na.tif,1,,4\nb.tif,1,1,4\nb.tif,1,2,4\n");
        QCOMPARE(folder_->names(), (QStringList{"a.tif", "b.tif"}));
    }

    void keepsNamesAsText() {
        for (const QString name : {"=1+1.tif", "a, \"b\" $c.tif"}) add("in/" + name, squares(1));
        VERIFY_ENDS(QString("run in --table t.csv --summary s.csv") + counting, 0, "2 of 2");
        QCOMPARE(text("t.csv"), "file,label,area\n'=1+1.tif,1,4\n\"a, \"\"b\"\" $c.tif\",1,4\n");
        VERIFY_CONTAINS(text("s.csv"), "\n'=1+1.tif,ok,1,");
    }

    void givesEachInputItsOwnOutput() {
        for (const char* name : {"a/x.tif", "b/x.tif", "a/x.png"}) add(name, squares(1));
        VERIFY_ENDS("run a/x.tif b/x.tif a/x.png -o out", 0, "3 of 3");
        QCOMPARE(imagesUnder("out").keys(), (QStringList{"a/x.png.tif", "a/x.tif", "b/x.tif"}));
        add("a/x.png.tif", squares(1));
        VERIFY_REFUSES("run a -o other", 2, "would be both");
    }

    void neverReplacesAnInput() {
        add("in/x.tif", squares(1));
        add("in/sub/x.tif", squares(2));
        QFile::link(*folder_ / "in", *folder_ / "link");
        for (const QString output : {"in", "link", "in/sub", "in/../in/"})
            VERIFY_REFUSES("run in -s flip --overwrite -o " + output, 2, "never replaced");
        VERIFY_REFUSES("run in/x.tif in/sub/x.tif -s flip --overwrite -o link", 2, "never replaced");
        VERIFY_REFUSES("run in -s histogram --overwrite --table link/x.tif", 2, "never replaced");
        VERIFY_REFUSES("run in/x.tif -s histogram --overwrite --summary link/x.tif", 2, "is the input");
    }

    void refusesBeforeAnyWork() {
        addMany(3);
        add("out/2.tif", squares(5));
        folder_->write("old.csv", "precious");
        createFolder(*folder_ / "empty");
        VERIFY_REFUSES("run in -o out", 1, "2.tif: already exists");
        VERIFY_REFUSES("run in -o out --resume", 1, "2.tif: already exists");
        VERIFY_REFUSES("run in -o new --summary old.csv", 1, "--overwrite");
        VERIFY_REFUSES("run in -s histogram --table t.csv --summary ./t.csv", 2, "would be both");
        VERIFY_REFUSES("run in -o new -s 'flip input=absent'", 2, "absent");
        VERIFY_REFUSES("run in -o new --table t.csv", 2, "no step makes a table");
        VERIFY_REFUSES("run empty -o new", 2, "no images");
        VERIFY_REFUSES("run in -o new --shard 2/2", 2, "--shard");
        VERIFY_REFUSES("run in -o new --memory-limit 512", 2, "--memory-limit");
        VERIFY_REFUSES("run in -o new --format gif", 2, "--format");
        VERIFY_ENDS("run in -o out --overwrite", 0, "3 of 3");
    }

    void skipsWhatIsNotAnImage() {
        add("in/X.TIFF", squares(1));
        for (const char* name : {"in/Thumbs.db", "in/._x.tif", "in/notes.txt"}) folder_->write(name, "text");
        QFile::link(*folder_ / "in", *folder_ / "in/circle");
        VERIFY_ENDS("run in -o in/out", 0, "3 skipped");
        QCOMPARE(imagesUnder("in/out").keys(), QStringList{"X.TIFF"});
        VERIFY_ENDS("run in -o in/again", 0, "1 of 1 file done");
    }

    void searchesAFolderThatHoldsInputsBesideResults() {
        add("in/mixed/a.png", squares(1));
        VERIFY_ENDS("run in/mixed/a.png -o in/mixed/", 0, "1 of 1");
        VERIFY_ENDS("run in -o out", 0, "mixed/a.png: ");
    }

    void goesOnAfterABadFile() {
        addMany(3);
        folder_->write("in/1.tif", "II*");
        const QString command = QString("run in absent.tif -o out --table t.csv --summary s.csv") + counting;
        VERIFY_ENDS(command, 1, "2 failed:");
        QCOMPARE(text("t.csv"), "file,label,area\n" + rowsOf("in/0.tif", 1) + rowsOf("in/2.tif", 3));
        VERIFY_CONTAINS(text("s.csv"), "\nin/1.tif,failed,,");
        VERIFY_CONTAINS(text("s.csv"), "no such file");
        VERIFY_ENDS("run in/1.tif --summary one.csv", 1, "1.tif");
        VERIFY_CONTAINS(text("one.csv"), "\n1.tif,failed,,");
    }

    void summarizesAFieldOfNoise() {
        add("in/noise.tif", makeImage({{256, 256}, SampleType::u16}, Content::noise));
        VERIFY_ENDS("run in -p count-nuclei --table t.csv --summary s.csv", 0, "0 objects");
        VERIFY_CONTAINS(text("s.csv"), "\nnoise.tif,ok,0,");
        QCOMPARE(text("t.csv").count('\n'), 1);
    }

    void takesFoldersAsStacks() {
        for (const char* name : {"a.1/1.tif", "a.1/2.tif", "b/1.tif"}) add(name, squares(1));
        VERIFY_ENDS("run a.1 b --stack -o out", 0, "2 of 2");
        QCOMPARE(openImage(*folder_ / "out/a.1.tif")->info().shape.slices, 2);
    }

    void redoesOnlyWhatHasChanged() {
        addMany(4);
        const QString command = QString("run in -o out --table t.csv --resume") + counting;
        VERIFY_ENDS(command, 0, "4 of 4");
        VERIFY_ENDS(command, 0, "4 kept");
        VERIFY_REFUSES(QString(command).remove("--resume"), 1, "--resume");
        add("in/0.tif", squares(7));
        QFile::remove(*folder_ / "out/1.tif");
        VERIFY_ENDS(command, 0, "2 kept");
        VERIFY_CONTAINS(text("t.csv"), rowsOf("0.tif", 7) + rowsOf("1.tif", 2));
        QVERIFY(QFile::exists(*folder_ / "out/1.tif"));
        QVERIFY(!run(command + " --set threshold.method=li").errors.contains("kept"));
    }

    void resumesAfterASignal_data() {
        QTest::addColumn<int>("signal");
        QTest::newRow("Ctrl+C") << SIGINT;
        QTest::newRow("kill -9") << SIGKILL;
    }

    void resumesAfterASignal() {
        QFETCH(int, signal);
        addMany(150, 512);
        const QString command = QString("run in -o %1 --table %1.csv --summary %1-summary.csv") + counting;
        VERIFY_ENDS(command.arg("whole"), 0, "150 of 150");

        QProcess process;
        process.setReadChannel(QProcess::StandardError);
        start(process, command.arg("out"));
        QVERIFY(process.waitForReadyRead(-1));
        kill(static_cast<pid_t>(process.processId()), signal);
        process.waitForFinished(-1);
        const auto expected = imagesUnder("whole");
        const auto written = imagesUnder("out");
        for (const QString& name : written.keys()) QVERIFY(written[name] == expected[name]);
        // On a busy machine the batch may have been quicker than the signal.
        QVERIFY(!QFile::exists(*folder_ / "out.csv") || text("out.csv") == text("whole.csv"));

        // As if it had been killed in the middle of a record.
        QFile journal(*folder_ / "out/.reticle-batch.journal");
        QVERIFY(journal.open(QIODevice::Append) && journal.write("\0\0\1\0torn", 8) == 8 && journal.flush());
        VERIFY_ENDS(command.arg("out") + " --resume", 0, "kept");
        QCOMPARE(text("out.csv"), text("whole.csv"));
        QCOMPARE(text("out-summary.csv"), text("whole-summary.csv"));
        QVERIFY(imagesUnder("out") == expected);
    }

    void resumesAfterAFullDisk() {
        addMany(2);
        add("in/large.tif", squares(1, 1, 4096));
        const QStringList withLittleRoom{"bash", "-c", R"(trap "" XFSZ; ulimit -f 64; exec "$@")", "bash"};
        const Outcome full = run("run in -o out --summary s.csv", withLittleRoom);
        VERIFY_CONTAINS(full.errors, "large.tif: cannot be written");
        QCOMPARE(full.status, 1);
        QCOMPARE(imagesUnder("out").keys(), (QStringList{"0.tif", "1.tif"}));
        VERIFY_ENDS("run in -o out --summary s.csv --resume", 0, "2 kept");
        QVERIFY(imagesUnder("out") == imagesUnder("in"));
    }

    void keepsTwoRunsApart() {
        addMany(2);
        const BatchSpec spec{.inputs = {*folder_ / "in"}, .imageFolder = *folder_ / "out"};
        Batch first(spec);
        BatchControl control;
        Tally tally;
        first.process(control, tally);
        QCOMPARE(tally.ended, 2);
        VERIFY_REFUSES("run in -o out --overwrite", 1, "another batch");
    }

    void sharesTheInputsAmongShards() {
        addMany(20);
        const auto rows = [&](const QString& options) {
            return run("run in " + options + counting).output.split('\n', Qt::SkipEmptyParts).mid(1);
        };
        const QStringList first = rows("--shard 0/2");
        QStringList shared = first + rows("--shard 1/2");
        QStringList whole = rows("");
        QVERIFY(!first.isEmpty() && first.size() < whole.size());
        shared.sort();
        whole.sort();
        QCOMPARE(shared, whole);
        for (const QString shard : {"0", "1"})
            VERIFY_ENDS(QString("run in -o out --shard %1/2 --table %1.csv").arg(shard) + counting, 0,
                        "done");
        VERIFY_ENDS(QString("run in -o out --resume --table all.csv") + counting, 0, "20 kept");
        QCOMPARE(text("all.csv").count('\n'), whole.size() + 1);
        add("in/0a.tif", squares(1));
        QCOMPARE(rows("--shard 0/2").filter(QRegularExpression("^(?!0a)")), first);
    }

    void givesTheSameResultsInLittleMemory() {
        add("in/large.tif", makeImage({{512, 512, 1, 8}, SampleType::u16}, Content::noise));
        add("in/small.tif", squares(3));
        VERIFY_ENDS("run in -s median -o whole", 0, "2 of 2");
        VERIFY_ENDS("run in -s median -o tiled --memory-limit 2M", 0, "2 of 2");
        QVERIFY(imagesUnder("tiled") == imagesUnder("whole"));
    }

    void carriesSumsAcrossTiles_data() {
        QTest::addColumn<QString>("axis");
        for (const char* axis : {"y", "z", "xy"}) QTest::newRow(axis) << axis;
    }

    /// Neither a plane nor the stack fits the limit.
    void carriesSumsAcrossTiles() {
        QFETCH(QString, axis);
        add("in.tif", makeImage({{300, 1500, 1, 6}, SampleType::u16}, Content::noise));
        const QString command = "run in.tif -s 'cumsum axis=" + axis + "' -s 'mean radius=1' -o ";
        VERIFY_ENDS(command + "whole.tif", 0, "");
        VERIFY_ENDS(command + "tiled.tif --memory-limit 3M", 0, "");
        QVERIFY(contentsOf(*folder_ / "tiled.tif") == contentsOf(*folder_ / "whole.tif"));
    }

    void saysWhatAStepOnTheWholeImageTakes_data() {
        QTest::addColumn<QString>("outputs");
        QTest::addColumn<QString>("culprit");
        QTest::newRow("labels") << "-o out --table t.csv" << "label";
        QTest::newRow("only a table") << "--table t.csv" << "measure";
    }

    void saysWhatAStepOnTheWholeImageTakes() {
        QFETCH(QString, outputs);
        QFETCH(QString, culprit);
        add("in/large.tif", squares(3, 1, 16384));
        add("in/small.tif", squares(3));
        const QString command = "run in --resume " + outputs + counting + " --memory-limit ";
        const Outcome outcome = run(command + "2M");
        QCOMPARE(outcome.status, 1);
        const QRegularExpression need(culprit + R"(\): .* 64 × 16384 .* about ([\d.]+) MB)");
        const double megabytes = need.match(outcome.errors).captured(1).toDouble();
        QVERIFY2(megabytes > 2, qPrintable(outcome.errors));
        VERIFY_ENDS(command + QString::number(std::ceil(megabytes) + 1) + 'M', 0, "1 kept");
    }

    void drawsABarOnATerminal() {
        addMany(2);
        const Outcome outcome =
            run("", {"bash", "-c", R"(TERM=xterm script -qec "'$0' run in -o out" /dev/null)"});
        VERIFY_CONTAINS(outcome.output, "\r\x1b[K[    ");
        QVERIFY(!outcome.output.contains("0.tif"));
    }

    void runsOnSlurm() {
        const QString in = "in $(touch bad) `touch bad`";
        for (const char* name : {"a b.tif", "it's.tif", "say \"$HOME\".tif", "sub/4.tif", "5.tif"})
            add(in + '/' + name, squares(static_cast<int>(strlen(name))));
        folder_->write(in + "/broken.tif", "II*");
        const QString options =
            "'" + in + "' -o '%1 $out' --table %1.csv --summary %1-summary.csv" + counting;
        const Outcome outcome = run(
            "submit " + options.arg("slurm") + " --jobs 3 --partition imaging --gpus 1 --time 7 --wait",
            {WITH_SLURM, "bash", "-c", R"("$@"; status=$?; scontrol -o show jobs; exit $status)", "bash"});
        if (outcome.status == 77) QSKIP(qPrintable(outcome.errors));
        QVERIFY2(outcome.output.contains("merged the tables"), qPrintable(outcome.errors));
        QCOMPARE(outcome.status, 1);
        QCOMPARE(outcome.output.count(QRegularExpression("TimeLimit=00:07:00.* Partition=imaging")), 4);
        QCOMPARE(outcome.output.count(QRegularExpression("TresPerNode=gres.gpu:1")), 3);

        VERIFY_ENDS("run '" + (*folder_ / in) + options.arg("local").mid(in.size() + 1), 1, "5 of 6");
        QCOMPARE(text("slurm.csv"), text("local.csv"));
        QCOMPARE(text("slurm-summary.csv"), text("local-summary.csv"));
        QVERIFY(imagesUnder("slurm $out") == imagesUnder("local $out"));
        QVERIFY(contentsUnder(".", {"bad"}).isEmpty());
    }
};

QTEST_GUILESS_MAIN(TestBatch)
#include "test_batch.moc"
