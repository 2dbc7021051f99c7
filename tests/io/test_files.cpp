#include <QtEndian>
#include <clocale>

#include "compute/ops/registry.hpp"
#include "io/pipeline_file.hpp"
#include "io/samples.hpp"
#include "io/table_file.hpp"
#include "tests/io/file_checks.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

using Samples = std::vector<double>;

QByteArray bigEndian(std::uint32_t number) {
    QByteArray bytes(4, 0);
    qToBigEndian(number, bytes.data());
    return bytes;
}

QByteArray pngChunk(const QByteArray& nameAndData) {
    std::uint32_t crc = ~0U;
    for (const unsigned char byte : nameAndData) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1U ^ (crc & 1U) * 0xedb88320;
    }
    return bigEndian(nameAndData.size() - 4) + nameAndData + bigEndian(~crc);
}

QByteArray greyAlphaPng(std::uint32_t width, std::uint32_t height, const QByteArray& row) {
    return "\x89PNG\r\n\x1a\n" +
           pngChunk("IHDR" + bigEndian(width) + bigEndian(height) + QByteArray::fromHex("0804000000")) +
           pngChunk("IDAT" + qCompress('\0' + row).mid(4)) + pngChunk("IEND");
}

class FailingSource final : public ImageSource {
public:
    FailingSource() : ImageSource({{4, 4}}) {}
    void read(const HostView& /*destination*/) const override { throw Cancelled(); }
};

QString whyNotAPipeline(const QByteArray& json) {
    return messageOf<UsageError>([&] { pipelineFromJson(json); });
}

}  // namespace

class TestFiles : public QObject {
    Q_OBJECT

private slots:
    void savesAndReopensPng() {
        const ScratchFolder folder;
        for (const SampleType type : {SampleType::u8, SampleType::u16}) {
            for (const ImageInfo& info : {ImageInfo{{13, 7}, type},
                                          {{13, 7, 3}, type, {true}},
                                          {{13, 7, 4}, type, {true, true}},
                                          {{13, 7, 2}, type, {false, true}}}) {
                const ImagePtr image = makeImage(info, Content::noise);
                saveImage(folder / "ü.PNG", *image, {.overwrite = true});
                const auto reopened = openImage(folder / "ü.PNG");
                QVERIFY(reopened->info() == info);
                QCOMPARE(differenceOf(*reopened, image), "");
            }
        }
    }

    void readsGreyWithAlphaAsTwoChannels() {
        const ImagePtr image = load(ScratchFolder().write("a.png", greyAlphaPng(2, 1, "\1\x64\2\x65")));
        QVERIFY(image->info() == (ImageInfo{{2, 1, 2}, SampleType::u8, {.alpha = true}}));
        QCOMPARE(samplesOf(*image), (Samples{1, 2, 100, 101}));
    }

    void refusesAnAnimationRatherThanDropFrames() {
        constexpr int afterHeader = 33;
        const QByteArray file =
            greyAlphaPng(1, 1, "ab").insert(afterHeader, pngChunk("acTL" + bigEndian(2) + bigEndian(0)));
        VERIFY_CONTAINS(whyUnreadable(ScratchFolder().write("a.png", file)), "animated");
    }

    void turnsAJpegUprightOnce() {
        const ScratchFolder folder;
        saveImage(folder / "plain.jpg",
                  *makeImage({{32, 16}}, [](int x, int, PlaneIndex) { return x < 16 ? 200 : 0; }));
        const QByteArray orientation6 = QByteArray::fromHex(
            "ffe1 0022 457869660000 4d4d002a00000008 0001 0112 0003 00000001 00060000 00000000");
        const ImagePtr upright =
            makeImage({{16, 32}}, [](int, int y, PlaneIndex) { return y < 16 ? 200 : 0; });
        const ImagePtr turned =
            load(folder.write("turned.jpg", contentsOf(folder / "plain.jpg").insert(2, orientation6)));
        QCOMPARE(differenceOf(*turned, upright), "");
        saveImage(folder / "again.jpg", *turned);
        QCOMPARE(differenceOf(*openImage(folder / "again.jpg"), upright), "");
    }

    void refusesTruncatedPictures() {
        const ScratchFolder folder;
        for (const QString name : {"a.jpg", "a.png", "a.bmp", "a.webp"}) {
            saveImage(folder / name, *makeImage({{64, 64, 3}, SampleType::u8, {true}}, Content::noise));
            const QByteArray whole = contentsOf(folder / name);
            VERIFY_CONTAINS(whyUnreadable(folder.write(name, whole.left(whole.size() / 2))), "truncated");
        }
    }

    void refusesAbsurdPictures() {
        const ScratchFolder folder;
        VERIFY_CONTAINS(whyUnreadable(folder.write("a.png", greyAlphaPng(500'000, 500'000, "ab"))), "limit");
        VERIFY_CONTAINS(whyUnreadable(folder.write("a.png", greyAlphaPng(30'000, 30'000, "ab"))),
                        "truncated");
        saveImage(folder / "a.jpg", *makeImage({{16, 16}}, Content::noise));
        QByteArray jpeg = contentsOf(folder / "a.jpg");
        VERIFY_CONTAINS(whyUnreadable(folder.write(
                            "a.jpg", jpeg.replace(jpeg.indexOf("\xff\xc0") + 5, 4, "\x75\x30\x75\x30"))),
                        "premature end");
    }

    void refusesTheInvalidFilesOfPngSuite() {
        SKIP_WITHOUT_TEST_DATA();
        const QFileInfoList files = QDir(testDataPath("formats/pngsuite")).entryInfoList({"x*.png"});
        QCOMPARE(files.size(), 14);
        for (const QFileInfo& file : files) VERIFY_CONTAINS(whyUnreadable(file.filePath()), file.fileName());
    }

    void saysWhyAFileIsNoImage() {
        const ScratchFolder folder;
        VERIFY_CONTAINS(whyUnreadable(folder / "absent.tif"), "absent.tif: there is no such file");
        VERIFY_CONTAINS(whyUnreadable(folder.write("empty.tif", "")), "empty.tif: the file is empty");
        VERIFY_CONTAINS(whyUnreadable(folder.write("notes.tif", "Some notes\n")),
                        "notes.tif: is not an image");
        VERIFY_CONTAINS(whyUnreadable(folder.path()), "is a folder");
    }

    void goesByContentsAndNotByName() {
        const ScratchFolder folder;
        const ImagePtr image = makeImage({{5, 3}, SampleType::u16}, Content::noise);
        for (const auto& [right, wrong] : {std::pair{"a.png", "a.tif"}, {"b.tif", "b.jpg"}}) {
            saveImage(folder / right, *image);
            QCOMPARE(differenceOf(*openImage(folder.write(wrong, contentsOf(folder / right))), image), "");
        }
    }

    void refusesFormatsThatWouldLoseData() {
        const ScratchFolder folder;
        const auto refusal = [&](const char* name, const ImageInfo& info) {
            return messageOf<FileError>([&] { saveImage(folder / name, *makeImage(info, Content::noise)); });
        };
        VERIFY_CONTAINS(refusal("a.jpg", {{2, 2}, SampleType::u16}), "convert");
        VERIFY_CONTAINS(refusal("a.png", {{2, 2}, SampleType::f32}), "convert");
        VERIFY_CONTAINS(refusal("a.png", {{2, 2, 1, 2}}), "one plane");
        VERIFY_CONTAINS(refusal("a.png", {{2, 2, 3}}), "grey or RGB");
        VERIFY_CONTAINS(refusal("a.jpg", {{2, 2, 4}, SampleType::u8, {true, true}}), "alpha");
        VERIFY_CONTAINS(refusal("a.jpg", {{70'000, 1}}), "65500");
        VERIFY_CONTAINS(refusal("a.xyz", {{2, 2}}), ".tif");
        VERIFY_CONTAINS(refusal("absent/a.tif", {{2, 2}}), "folder does not exist");
        QCOMPARE(folder.names(), QStringList());
    }

    void replacesOnlyWhenAskedAndOnlyWhole() {
        const ScratchFolder folder;
        const QString old = folder.write("old.tif", "precious");
        const ImagePtr image = makeImage({{2, 2}}, Content::noise);
        VERIFY_CONTAINS(messageOf<FileError>([&] { saveImage(old, *image); }), "already exists");
        QVERIFY_THROWS_EXCEPTION(Cancelled, saveImage(old, FailingSource(), {.overwrite = true}));
        QVERIFY_THROWS_EXCEPTION(Cancelled, saveImage(folder / "new.tif", FailingSource()));
        QCOMPARE(contentsOf(old), "precious");
        QCOMPARE(folder.names(), QStringList{"old.tif"});

        saveImage(folder / "new.tif", *image);
        QCOMPARE(QFile::permissions(folder / "new.tif"), QFile::permissions(old));
    }

    void keepsReadingAFileThatWasReplaced() {
        const ScratchFolder folder;
        const ImagePtr first = makeImage({{9, 9}}, Content::noise);
        saveImage(folder / "a.tif", *first, {.compress = true});
        const auto opened = openImage(folder / "a.tif");
        saveImage(folder / "a.tif", *makeImage({{3, 3}}, Content::constant), {.overwrite = true});
        QCOMPARE(differenceOf(*opened, first), "");
    }

    void stacksAFolderInNaturalOrder() {
        const ScratchFolder folder;
        for (const auto& [name, value] :
             {std::pair{"z10.tif", 10.0}, {"Z2.TIFF", 2}, {"z009.png", 9}, {"z1.tif", 1}}) {
            saveImage(folder / name, *makeImage({{1, 1}}, Samples{value}));
        }
        for (const char* junk : {"Thumbs.db", "._z1.tif", "notes.txt"}) folder.write(junk, "junk");
        const ImagePtr stack = HostImage::copyOf(*openFolderAsStack(folder.path()));
        QCOMPARE(stack->info().shape.slices, 4);
        QCOMPARE(samplesOf(*stack), (Samples{1, 2, 9, 10}));

        saveImage(folder / "z11.tif", *makeImage({{2, 1}}, Content::noise));
        VERIFY_CONTAINS(messageOf<FileError>([&] { HostImage::copyOf(*openFolderAsStack(folder.path())); }),
                        "z11.tif: is 2 × 1");
        VERIFY_CONTAINS(messageOf<FileError>([&] { openFolderAsStack(ScratchFolder().path()); }),
                        "no images");
    }

    void spellsOutEveryParameterOfEveryOperation() {
        for (const Operation& operation : allOperations()) {
            const Pipeline pipeline{makeStep(operation.name)};
            const QByteArray json = pipelineToJson(pipeline);
            for (const Parameter& parameter : operation.parameters)
                QVERIFY(json.contains('"' + QByteArray(parameter.name.c_str()) + "\": "));
            QVERIFY2(pipelineFromJson(json) == pipeline, json);
        }
    }

    void readsPipelinesAsPeopleSaveThem() {
        const ScratchFolder folder;
        const Pipeline expected{parseStep("median radius=0.6um id=a"),
                                parseStep("invert level=0.1 input=source enabled=false")};
        savePipeline(folder / "saved.json", expected);
        QVERIFY(loadPipeline(folder / "saved.json") == expected);

        const QString typed =
            QString(QChar::ByteOrderMark) +
            "{\"steps\": [\r\n{\"op\": \"median\", \"radius\": \"0.6 µm\", \"id\": \"a\"},\r\n"
            R"({"op": "invert", "level": "0.1", "input": "source", "enabled": false}]})";
        QVERIFY(loadPipeline(folder.write("utf8.json", typed.toUtf8())) == expected);
        QVERIFY(
            loadPipeline(folder.write("utf16.json", QByteArray(reinterpret_cast<const char*>(typed.utf16()),
                                                               2 * typed.size()))) == expected);
    }

    void namesWhatIsWrongWithAPipeline() {
        VERIFY_CONTAINS(whyNotAPipeline(R"({"version": 2, "steps": []})"), "version 2 needs a newer");
        VERIFY_CONTAINS(whyNotAPipeline(R"({"version": 1, "stepz": []})"), "\"stepz\"");
        VERIFY_CONTAINS(whyNotAPipeline(R"({"steps": [{"op": "sobel"}, {"op": "medain"}]})"), "step 2");
        VERIFY_CONTAINS(whyNotAPipeline(R"({"steps": [{"op": "median", "radios": 1}]})"), "radios");
        VERIFY_CONTAINS(whyNotAPipeline(R"({"steps": [{"op": "median", "radius": -1}]})"),
                        "step 1 (median): radius");
        VERIFY_CONTAINS(whyNotAPipeline(R"({"steps": [{"op": "median", "radius": null}]})"),
                        "radius cannot be null");
        VERIFY_CONTAINS(whyNotAPipeline(R"({"steps": [3]})"), "no operation");
        VERIFY_CONTAINS(whyNotAPipeline("{\"steps\": [\n{\"op\": \"sobel\"}\n{\"op\": \"sobel\"}]}"),
                        "line 3");
    }

    void writesTablesThatReadBackExactly() {
        QLocale::setDefault(QLocale::German);
        std::setlocale(LC_ALL, "de_DE.UTF-8");
        const Table table{{{"file", std::vector<std::string>{"=1+1.tif", "a,\"b\".tif", "µ.tif"}},
                           {"count", std::vector<std::int64_t>{-1, 9007199254740993, 0}},
                           {"mean", Samples{1.234, 0.1 + 0.2, NAN}}}};
        const ScratchFolder folder;
        saveTable(folder / "a.csv", table);
        QCOMPARE(contentsOf(folder / "a.csv"),
                 "file,count,mean\n'=1+1.tif,-1,1.234\n\"a,\"\"b\"\".tif\",9007199254740993,0."
                 "30000000000000004\nµ.tif,0,\n");
        QVERIFY(formatTable(table, '\t').starts_with("file\tcount\tmean\n'=1+1.tif\t-1\t1.234\n"));
    }

    void generatesTheSameSampleEveryTime() {
        QVERIFY(samplesOf(*HostImage::copyOf(*sampleImage())) ==
                samplesOf(*HostImage::copyOf(*sampleImage())));
        QVERIFY(Plan(sampleImage(), samplePipeline()).result()->info.calibration.isCalibrated());
    }
};

QTEST_GUILESS_MAIN(TestFiles)
#include "test_files.moc"
