#include <sys/resource.h>
#include <tiff.h>

#include <QRegularExpression>
#include <future>

#include "io/output_file.hpp"
#include "io/tiff/directory.hpp"
#include "io/tiff/tiff_file.hpp"
#include "tests/io/file_checks.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

using Samples = std::vector<double>;

struct CraftedPage {
    std::uint32_t width;
    std::uint32_t height;
    QByteArray pixels;
    std::map<int, std::uint64_t> numbers;
    std::string description;
    double resolution = 0;
};

/// A TIFF that says whatever it is told to, of 8-bit grey pages unless told otherwise.
QByteArray craft(const std::vector<CraftedPage>& pages) {
    constexpr std::size_t directorySpace = 1024;
    std::string file = tiff::Directory(false).header();
    for (const CraftedPage& page : pages) {
        const std::size_t pixelsStart = file.size() + directorySpace;
        tiff::Directory tags(false);
        tags.setLong(TIFFTAG_IMAGEWIDTH, page.width);
        tags.setLong(TIFFTAG_IMAGELENGTH, page.height);
        tags.setLong(TIFFTAG_BITSPERSAMPLE, 8);
        tags.setLong(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        tags.setLong(TIFFTAG_STRIPOFFSETS, pixelsStart);
        tags.setLong(TIFFTAG_STRIPBYTECOUNTS, page.pixels.size());
        for (const auto& [tag, value] : page.numbers) tags.setLong(tag, value);
        if (!page.description.empty()) tags.setText(TIFFTAG_IMAGEDESCRIPTION, page.description);
        if (page.resolution > 0) tags.setFraction(TIFFTAG_XRESOLUTION, page.resolution);
        file += tags.encode(file.size(), &page == &pages.back() ? 0 : pixelsStart + page.pixels.size());
        file.resize(pixelsStart);
        file += page.pixels.toStdString();
    }
    return QByteArray::fromStdString(file);
}

/// Hides that an image is in memory, and notes how it is read.
class WatchedSource final : public ImageSource {
public:
    explicit WatchedSource(ImagePtr image) : ImageSource(image->info()), image_(std::move(image)) {}

    void read(const HostView& destination) const override {
        largestRead = std::max(largestRead, destination.region.sampleCount());
        image_->read(destination);
    }

    mutable std::int64_t largestRead = 0;

private:
    ImagePtr image_;
};

void writeTiff(const QString& path, const ImageSource& image, const tiff::WriteOptions& options) {
    OutputFile file(path, true);
    tiff::write(file, image, options);
    file.commit();
}

long peakMegabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss / 1024;
}

/// What a file of tiff_seq holds.
Exact rampValue(const QString& name, const ImageInfo& info, int x, int y, PlaneIndex plane) {
    const int pixel = 16 * y + x;
    const int channels = info.shape.channels;
    const int index = 50 * plane.slice + (name.contains("planar") ? pixel + 100 * plane.channel
                                                                  : pixel * channels + plane.channel);
    if (isFloat(info.type)) return index / (256.0L * channels - 1);
    if (lowestSample(info.type) < 0) return index % 256 - 128;
    const std::int64_t levels = std::int64_t{1}
                                << QRegularExpression(R"((\d+)b-)").match(name).captured(1).toInt();
    const bool isMinWhite = name.contains("miniswhite") || name.contains("fax3");
    return static_cast<Exact>(isMinWhite ? levels - 1 - index % levels : index % levels);
}

}  // namespace

class TestTiff : public QObject {
    Q_OBJECT

    ScratchFolder folder_;

    QString crafted(const std::vector<CraftedPage>& pages) const {
        return folder_.write("crafted.tif", craft(pages));
    }

private slots:
    /// First, as it looks at the process's peak.
    void refusesAbsurdHeadersInLittleMemory() {
        const std::vector<CraftedPage> absurd{
            {100'000, 100'000, "abcd"},
            {4'000'000'000, 4'000'000'000, "abcd"},
            {30'000, 30'000, "abcd", {{TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE}}},
            {30'000, 30'000, "abcd", {{TIFFTAG_COMPRESSION, COMPRESSION_ZSTD}}},
            {4, 1'000'000'000, "abcd", {{TIFFTAG_ROWSPERSTRIP, 1}}},
            {2, 2, "abcd", {{TIFFTAG_SAMPLESPERPIXEL, 60'000}}},
            {2, 2, "abcd", {{TIFFTAG_TILEWIDTH, 1 << 20}, {TIFFTAG_TILELENGTH, 1 << 20}}},
            {2, 2, "abcd", {}, "ImageJ=1.53\nimages=2000000000\n"},
            {2, 2, "abcd", {}, "ImageJ=1.53\nchannels=2000000000\nslices=2000000000\n"},
            {2,
             2,
             "abcd",
             {},
             R"(<OME xmlns="openmicroscopy.org"><Pixels DimensionOrder="XYZCT" SizeZ="2000000000"/></OME>)"},
            {0, 0, "abcd"}};
        for (const CraftedPage& page : absurd) {
            const QString path = crafted({page});
            VERIFY_CONTAINS(messageOf<FileError>([&] { openImage(path); }), path);
        }
        QVERIFY(peakMegabytes() < 200);
    }

    void keepsStoredValues() {
        const ImagePtr sixteen =
            load(crafted({{3, 1, QByteArray::fromHex("6400c800ff0f"), {{TIFFTAG_BITSPERSAMPLE, 16}}}}));
        QCOMPARE(sixteen->info().type, SampleType::u16);
        QCOMPARE(samplesOf(*sixteen), (Samples{100, 200, 4095}));
        const ImagePtr twelve =
            load(crafted({{3, 1, QByteArray::fromHex("0640c8fff0"), {{TIFFTAG_BITSPERSAMPLE, 12}}}}));
        QCOMPARE(twelve->info().type, SampleType::u16);
        QCOMPARE(samplesOf(*twelve), (Samples{100, 200, 4095}));
        QCOMPARE(samplesOf(*load(
                     crafted({{2,
                               1,
                               QByteArray::fromHex("fff002"),
                               {{TIFFTAG_BITSPERSAMPLE, 12}, {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}}}}))),
                 (Samples{-1, 2}));
        QCOMPARE(samplesOf(*load(crafted(
                     {{1,
                       1,
                       QByteArray::fromHex("0080bf"),
                       {{TIFFTAG_BITSPERSAMPLE, 24}, {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP}}}}))),
                 Samples{-1.5});
    }

    void refusesSamplesThatNoTypeHolds() {
        VERIFY_CONTAINS(
            whyUnreadable(crafted({{1, 1, QByteArray(8, '\xff'), {{TIFFTAG_BITSPERSAMPLE, 64}}}})), "2^63");
        VERIFY_CONTAINS(whyUnreadable(crafted({{1,
                                                1,
                                                "12345678",
                                                {{TIFFTAG_BITSPERSAMPLE, 64},
                                                 {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXIEEEFP}}}})),
                        "complex");
    }

    void readsThreeGreyPagesAsSlices() {
        const ImagePtr image = load(crafted({{2, 1, "\1\2"}, {2, 1, "\3\4"}, {2, 1, "\5\6"}}));
        QVERIFY(image->info() == (ImageInfo{{2, 1, 1, 3}}));
        QCOMPARE(samplesOf(*image), (Samples{1, 2, 3, 4, 5, 6}));
    }

    void namesAPageThatDiffers() {
        VERIFY_CONTAINS(whyUnreadable(crafted({{2, 1, "ab"}, {2, 1, "ab"}, {1, 2, "ab"}})),
                        "page 3 is 1 × 2 u8");
        VERIFY_CONTAINS(whyUnreadable(crafted({{2, 1, "ab"}, {2, 1, "abcd", {{TIFFTAG_BITSPERSAMPLE, 16}}}})),
                        "page 2 is 2 × 1 u16");
    }

    void passesOverThumbnails() {
        const CraftedPage thumbnail{2, 1, "xy", {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}}};
        QCOMPARE(samplesOf(*load(crafted({{4, 1, "\1\2\3\4"}, thumbnail, {4, 1, "\5\6\7\10"}}))),
                 (Samples{1, 2, 3, 4, 5, 6, 7, 8}));
    }

    void readsPlanesWithoutDirectories() {
        const ImagePtr image =
            load(crafted({{1, 1, "\1\2\3\4\5", {{TIFFTAG_STRIPBYTECOUNTS, 1}}, "ImageJ=1.53\nimages=5\n"}}));
        QCOMPARE(image->info().shape.slices, 5);
        QCOMPARE(samplesOf(*image), (Samples{1, 2, 3, 4, 5}));
        VERIFY_CONTAINS(whyUnreadable(crafted({{1, 1, "\1\2\3\4", {}, "ImageJ=1.53\nimages=5\n"}})),
                        "truncated");
    }

    void readsOnePlaneOfTenGigabytes() {
        constexpr int side = 2048;
        const QByteArray header =
            craft({{side, side, {}, {{TIFFTAG_STRIPBYTECOUNTS, side * side}}, "ImageJ=1.53\nimages=2500\n"}});
        QFile file(folder_.write("sparse.tif", header));
        QVERIFY(file.open(QIODevice::ReadWrite) && file.seek(header.size() + 2500LL * side * side - 1) &&
                file.putChar(42) && file.flush());

        const auto image = openImage(file.fileName());
        std::vector<std::byte> plane(side * side);
        image->read(HostView::compact(plane.data(), SampleType::u8, image->info().region().with({0, 2499})));
        QCOMPARE(plane.back(), std::byte{42});
        file.remove();
    }

    void tellsCalibrationFromScreenResolution() {
        const auto calibrationOf = [&](double resolution, std::uint64_t unit,
                                       const std::string& description = {}) {
            return openImage(
                       crafted({{1, 1, "a", {{TIFFTAG_RESOLUTIONUNIT, unit}}, description, resolution}}))
                ->info()
                .calibration;
        };
        for (const double dots : {1, 72, 96, 300}) {
            QVERIFY(calibrationOf(dots, RESUNIT_INCH) == Calibration());
            QVERIFY(calibrationOf(dots / 2.54, RESUNIT_CENTIMETER) == Calibration());
            QVERIFY(calibrationOf(dots + 0.01, RESUNIT_INCH, "ImageJ=1.53\nunit=inch\n") == Calibration());
        }
        QVERIFY(calibrationOf(50'000, RESUNIT_CENTIMETER) == (Calibration{{0.2, 0.2, 1}, "um"}));
        QVERIFY(
            calibrationOf(10, RESUNIT_NONE,
                          "ImageJ=1.53\nunit=\\u00B5m\nspacing=500\nzunit=nm\nfinterval=2\ntunit=min\n") ==
            (Calibration{{0.1, 0.1, 0.5}, "um", 120}));
    }

    void opensItsOwnPartOfAnOmeSet() {
        const std::string xml =
            R"(<OME xmlns="openmicroscopy.org" UUID="b"><Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="2" PhysicalSizeX="0.5">
            <TiffData IFD="0"><UUID>a</UUID></TiffData><TiffData IFD="1" FirstZ="1"><UUID>a</UUID></TiffData>
            <TiffData IFD="1" FirstC="1"><UUID>b</UUID></TiffData><TiffData IFD="0" FirstC="1" FirstZ="1"><UUID>b</UUID></TiffData>
            </Pixels></OME>)";
        const ImagePtr image = load(crafted({{2, 1, "\1\2", {}, xml}, {2, 1, "\3\4"}}));
        QVERIFY(image->info() == (ImageInfo{.shape = {2, 1, 1, 2}, .calibration = {{0.5, 0.5, 1}, "um"}}));
        QCOMPARE(samplesOf(*image), (Samples{3, 4, 1, 2}));
    }

    void keepsTheAxesOfARenamedOmeFile() {
        const std::string xml = R"(<OME xmlns="openmicroscopy.org"><Pixels DimensionOrder="XYCZT" SizeC="2">
            <TiffData PlaneCount="2"><UUID FileName="former.ome.tif">a</UUID></TiffData></Pixels></OME>)";
        QCOMPARE(openImage(crafted({{2, 1, "ab", {}, xml}, {2, 1, "cd"}}))->info().shape.channels, 2);
    }

    void savesAndReopensEverything() {
        const Calibration calibration{{100.0 / 3, 100, 0.1}, "nm", 0.7};
        for (const SampleType type : allSampleTypes) {
            for (const ImageInfo& info :
                 {ImageInfo{{1, 1}, type},
                  {{13, 7, 3, 4, 2}, type, {}, ImageKind::labels3d, calibration},
                  {{13, 7, 1, 1, 3}, type, {}, ImageKind::mask, {{2, 2, 1}, "µ°"}},
                  {{13, 7, 3}, type, {.rgb = true}},
                  {.shape = {13, 7}, .type = type, .validArea = {{{0.1, 1, -1.0 / 3}, {-1, 0, 9}}, 5}},
                  {{13, 7, 4, 2}, type, {.rgb = true, .alpha = true}},
                  {{13, 7, 2}, type, {.alpha = true}}}) {
                const ImagePtr image = makeImage(info, Content::extremes);
                for (const bool compress : {false, true}) {
                    saveImage(folder_ / "saved.tif", *image, {.overwrite = true, .compress = compress});
                    const auto reopened = openImage(folder_ / "saved.tif");
                    QVERIFY(reopened->info() == info);
                    QCOMPARE(differenceOf(*reopened, image), "");
                }
            }
        }
    }

    void keepsHowValuesAreShown() {
        std::vector<std::uint32_t> palette(256);
        for (std::uint32_t value = 0; value < 256; ++value) palette[value] = value << 16 | (255 - value);
        for (const Appearance& appearance :
             {Appearance{.zeroIsWhite = true}, Appearance{.palette = palette}}) {
            const ImagePtr image =
                makeImage({.shape = {9, 7, 1, 2}, .appearance = appearance}, Content::noise);
            saveImage(folder_ / "shown.tif", *image, {.overwrite = true});
            const ImagePtr reopened = load(folder_ / "shown.tif");
            QVERIFY(reopened->info().appearance == appearance);
            QCOMPARE(samplesOf(*reopened), samplesOf(*image));
        }
    }

    void embedsThePipeline() {
        const Pipeline pipeline{parseStep("median radius=2 id=größe"), parseStep("sobel input=größe")};
        const ImagePtr image = makeImage({{2, 2}}, Content::noise);
        saveImage(folder_ / "with.tif", *image, {.pipeline = pipeline});
        saveImage(folder_ / "without.tif", *image);
        QVERIFY(embeddedPipeline(folder_ / "with.tif") == pipeline);
        QVERIFY(!embeddedPipeline(folder_ / "without.tif"));
    }

    void writesInPiecesAndReadsRegionsAtOnce() {
        for (const bool rgb : {false, true}) {
            const ImagePtr image = makeImage({{1001, 1200, 3, 2}, SampleType::u8, {rgb}}, Content::noise);
            for (const bool compress : {false, true}) {
                const WatchedSource watched(image);
                writeTiff(folder_ / "pieces.tif", watched, {.compress = compress, .pieceBytes = 800'000});
                QVERIFY(watched.largestRead <= 800'000);

                const auto reopened = openImage(folder_ / "pieces.tif");
                const HostImage assembled(image->info());
                std::vector<std::future<void>> readers;
                for (const Interval columns : {Interval{0, 333}, Interval{333, 1001}}) {
                    for (int plane = 0; plane < 6; ++plane) {
                        const Region part = image->info()
                                                .region()
                                                .with(image->info().region().plane(plane))
                                                .with(&Region::x, columns);
                        readers.push_back(std::async(std::launch::async, [&, part] {
                            reopened->read(assembled.view().view(part.with(&Region::y, {0, 101})));
                            reopened->read(assembled.view().view(part.with(&Region::y, {101, 1200})));
                        }));
                    }
                }
                for (std::future<void>& reader : readers) reader.get();
                QVERIFY(samplesOf(assembled) == samplesOf(*image));
            }
        }
    }

    void choosesAFormForLargeFiles() {
        for (const auto& [type, compress, start] : {std::tuple{SampleType::u16, false, "II*"},
                                                    {SampleType::u16, true, "II+"},
                                                    {SampleType::u32, false, "II+"}}) {
            const ImagePtr image = makeImage({{40, 40, 2, 5}, type}, Content::noise);
            writeTiff(folder_ / "large.tif", *image, {.compress = compress, .maxClassicBytes = 20'000});
            const QByteArray file = contentsOf(folder_ / "large.tif");
            QCOMPARE(file.left(3), start);
            // ImageJ's form ends with the last plane, where other files have their further directories.
            QCOMPARE(file.endsWith(QByteArrayView(image->data() + 31'900, 100)), file.startsWith("II*"));
            QCOMPARE(differenceOf(*openImage(folder_ / "large.tif"), image), "");
        }
    }

    void refusesAFileCutAnywhere() {
        const ImagePtr image = makeImage({{30, 20, 1, 3}, SampleType::u16}, Content::noise);
        for (const bool compress : {false, true}) {
            saveImage(folder_ / "whole.tif", *image, {.overwrite = true, .compress = compress});
            const QByteArray whole = contentsOf(folder_ / "whole.tif");
            // Of the last directory, only the optional values at its end can be spared.
            for (qsizetype size = 4; size < whole.size() - 24; size += 13) {
                VERIFY_CONTAINS(whyUnreadable(folder_.write("cut.tif", whole.left(size))), "truncated");
            }
        }
    }

    void reportsDamagedCompressedData() {
        saveImage(folder_ / "good.tif", *makeImage({{100, 100}}, Content::scene), {.compress = true});
        QByteArray file = contentsOf(folder_ / "good.tif");
        VERIFY_CONTAINS(whyUnreadable(folder_.write("bad.tif", file.replace(file.size() / 2, 4, "oops"))),
                        "damaged: page 1");
    }

    void readsThePublicRamps() {
        SKIP_WITHOUT_TEST_DATA();
        const QFileInfoList files = QDir(testDataPath("formats/tiff_seq")).entryInfoList({"*.tiff"});
        QVERIFY(!files.isEmpty());
        for (const QFileInfo& file : files) {
            const ImagePtr image = load(file.filePath());
            const ImageInfo& info = image->info();
            const QString found = QString::fromStdString(difference(
                *image, {info.shape, info.type, isFloat(info.type) ? Tolerance::rounding : Tolerance::exact,
                         [&](int x, int y, PlaneIndex plane) {
                             return rampValue(file.fileName(), info, x, y, plane);
                         }}));
            QVERIFY2(found.isEmpty(), qPrintable(file.fileName() + ' ' + found));
        }
    }

    void readsPlanarFilesAsTheirTwins() {
        SKIP_WITHOUT_TEST_DATA();
        const QFileInfoList files = QDir(testDataPath("formats/tiff_depth")).entryInfoList({"*planar*"});
        QVERIFY(!files.isEmpty());
        for (const QFileInfo& file : files) {
            QCOMPARE(differenceOf(*openImage(file.filePath()),
                                  load(file.filePath().replace("-planar-", "-contig-"))),
                     "");
        }
    }

    void readsRealCalibrations() {
        SKIP_WITHOUT_TEST_DATA();
        const auto infoOf = [](const char* name) { return openImage(testDataPath("real/") + name)->info(); };
        QVERIFY(!infoOf("ht29_nuclei_8bit.tif").calibration.isCalibrated());
        QVERIFY(infoOf("bbbc022_3ch_16bit_imagej.tif").roles == ChannelRoles());
        const auto [size, unit, interval] = infoOf("beads_zstack_calibrated_imagej.tif").calibration;
        QCOMPARE(unit, "um");
        QVERIFY(std::abs(size[0] - 0.022492) < 1e-6);
        QCOMPARE(size[2], 0.125);
    }
};

QTEST_GUILESS_MAIN(TestTiff)
#include "test_tiff.moc"
