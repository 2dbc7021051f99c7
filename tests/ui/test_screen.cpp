#include "compute/view/contrast.hpp"
#include "compute/view/screen.hpp"
#include "tests/support/images.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

struct Shown {
    explicit Shown(const ImagePtr& pixels)
        : evaluator(currentDevice()), image(evaluator.lazyImage(Plan(pixels, {}).source())) {}

    Evaluator evaluator;
    std::unique_ptr<LazyImage> image;
};

std::vector<Color> pixelsOf(const Screen& screen, const ScreenGrid& grid) {
    std::vector<Color> pixels(static_cast<std::size_t>(grid.x.pixels) * grid.y.pixels);
    screen.read(pixels.data());
    return pixels;
}

double coverage(const ScreenAxis& axis, int screenPixel, int imagePixel) {
    const double begin = axis.start + screenPixel * axis.step;
    if (axis.step <= 1) return std::floor(begin + axis.step / 2) == imagePixel ? 1 : 0;
    return std::max(std::min(begin + axis.step, imagePixel + 1.0) - std::max<double>(begin, imagePixel), 0.0);
}

Exact meanUnder(const HostImage& image, const ScreenGrid& grid, int column, int row) {
    Exact sum = 0;
    Exact weight = 0;
    for (int y = 0; y < image.info().shape.height; ++y) {
        for (int x = 0; x < image.info().shape.width && coverage(grid.y, row, y) > 0; ++x) {
            const double share = coverage(grid.x, column, x) * coverage(grid.y, row, y);
            if (share > 0) sum += share * sampleAt(image, x, y);
            weight += share;
        }
    }
    return sum / weight;
}

Range limitsOf(const ImagePtr& pixels) {
    const Shown shown(pixels);
    const Region region = pixels->info().region();
    return contrastLimits(*shown.image, region, histogramOf(*shown.image, region));
}

}  // namespace

class TestScreen : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void agreesWithAreaMeans_data() {
        QTest::addColumn<int>("type");
        QTest::addColumn<double>("offset");
        for (const SampleType type : allSampleTypes) {
            const double offset = bytesPerSample(type) == 8 ? 1e12 : type == SampleType::u32 ? 4e9 : 0;
            QTest::newRow(std::string(nameOf(type)).c_str()) << static_cast<int>(type) << offset;
        }
    }

    void agreesWithAreaMeans() {
        QFETCH(int, type);
        QFETCH(double, offset);
        if (offset > 0 && !currentDevice().limits().hasDoubles) QSKIP("the device has no doubles");
        const ImagePtr image =
            makeImage({.shape = {333, 71}, .type = static_cast<SampleType>(type)},
                      [&](int x, int y, PlaneIndex) { return offset + (x * x * 7 + y * 31) % 251; });
        const Shown shown(image);
        for (const ScreenGrid& grid :
             {ScreenGrid{{333, 0, 1}, {71, 0, 1}}, ScreenGrid{{90, 0, 3.7}, {19, 0.7, 3.7}},
              ScreenGrid{{101, 270.3, 0.6}, {30, 53, 0.6}}, ScreenGrid{{1, 0, 400}, {1, 0, 400}}}) {
            Screen screen(currentDevice(), grid);
            screen.paint(*shown.image, {{0, {offset + 20, offset + 220}, lutNamed("gray")}});
            const std::vector<Color> pixels = pixelsOf(screen, grid);
            for (int i = 0; i < std::ssize(pixels); ++i) {
                const Exact mean = meanUnder(*image, grid, i % grid.x.pixels, i / grid.x.pixels);
                const Exact expected = std::clamp<Exact>((mean - offset - 20) * 255 / 200, 0, 255);
                QVERIFY2(std::abs((pixels[i] & 255) - expected) < 0.51,
                         qPrintable(QString("step %1, pixel %2").arg(grid.x.step).arg(i)));
            }
        }
    }

    void leavesOutNaN() {
        const double nan = std::nan("");
        const double infinity = Range().max;
        const Shown shown(
            makeImage({.shape = {6, 2}, .type = SampleType::f32},
                      std::vector<double>{nan, 51, nan, nan, infinity, 0, nan, nan, nan, nan, 0, 0}));
        const ScreenGrid grid{{3, 0, 2}, {1, 0, 2}};
        Screen screen(currentDevice(), grid);
        screen.paint(*shown.image, {{0, {0, 255}, lutNamed("inverted")}});
        QCOMPARE(pixelsOf(screen, grid), (std::vector<Color>{0xffcccccc, 0xff000000, 0xff000000}));
    }

    void lightAddsUpAndVeilsCover() {
        const Shown shown(makeImage({.shape = {2, 1, 3}}, std::vector<double>{200, 200, 100, 10, 0, 255}));
        const ScreenGrid grid{{2, 0, 1}, {1, 0, 1}};
        Screen screen(currentDevice(), grid);
        screen.paint(*shown.image, {{0, {0, 255}, lutNamed("yellow")}, {1, {0, 255}, lutNamed("cyan")}});
        QCOMPARE(pixelsOf(screen, grid), (std::vector<Color>{0xffc8ff64, 0xffc8d20a}));
        screen.paint(*shown.image, {{2, {0, 255}, veil(0x123456, 0, 1)}});
        QCOMPARE(pixelsOf(screen, grid), (std::vector<Color>{0xffc8ff64, 0xff123456}));
    }

    void objectsAreOutlinedWhereTheyMeetAnything() {
        const Shown shown(makeImage({.shape = {8, 5}, .type = SampleType::u32}, [](int x, int y, PlaneIndex) {
            return y == 0 || y == 4 || x == 0 || x == 7 ? 0 : x < 4 ? 1 : 2;
        }));
        const ScreenGrid grid{{8, 0, 1}, {5, 0, 1}};
        ObjectPaint paint{.shades = {0, 7, 9}};
        paint.colors[7] = 0xff0000;
        paint.colors[9] = 0x0000ff;
        Screen screen(currentDevice(), grid);
        screen.paintObjects(*shown.image, 0, paint);
        std::string drawn;
        for (const Color color : pixelsOf(screen, grid))
            drawn += color == 0xffff0000 ? 'r' : color == 0xff0000ff ? 'b' : '.';
        QCOMPARE(drawn,
                 "........"
                 ".rrrbbb."
                 ".r.rb.b."
                 ".rrrbbb."
                 "........");
    }

    void contrastIgnoresHotPixels() {
        for (const SampleType type : {SampleType::u16, SampleType::f32}) {
            const Range limits =
                limitsOf(makeImage({.shape = {100, 100}, .type = type}, [&](int x, int y, PlaneIndex) {
                    return x == 3 && y == 3 ? (isFloat(type) ? 1e9 : 65535) : 500 + x;
                }));
            QVERIFY2(std::abs(limits.min - 500) < 1 && std::abs(limits.max - 599) < 1,
                     std::string(nameOf(type)).c_str());
        }
    }

    void contrastIsNeverEmpty() {
        const ImageInfo info{.shape = {100, 100}, .type = SampleType::f32};
        for (const double level : {-1e30, -3.0, 0.0, 7.0}) {
            const Range limits = limitsOf(makeImage(info, [&](int, int, PlaneIndex) { return level; }));
            QVERIFY(limits.min < limits.max);
        }
        QCOMPARE(limitsOf(makeImage(info, [](int x, int y, PlaneIndex) { return x + y == 0 ? 9 : 0; })),
                 (Range{0, 9}));
    }
};

QTEST_GUILESS_MAIN(TestScreen)
#include "test_screen.moc"
