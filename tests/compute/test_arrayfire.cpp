#include <QDir>
#include <fstream>
#include <numbers>

#include "tests/support/comparison.hpp"
#include "tests/support/qt_support.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

/// One of ArrayFire's .test files. Its dimensions are read as width, height, slices and frames.
struct Vectors {
    explicit Vectors(const QString& name) {
        std::ifstream file(testDataPath("arrayfire/" + name).toStdString());
        const auto readValues = [&](std::int64_t count) {
            std::vector<double> values(count);
            for (double& value : values) file >> value;
            return values;
        };
        std::vector<Shape> shapes(readValues(1).front());
        for (Shape& shape : shapes) file >> shape.width >> shape.height >> shape.slices >> shape.frames;
        const std::vector<double> counts = readValues(readValues(1).front());
        for (const Shape& shape : shapes)
            inputs.push_back(makeImage({shape, SampleType::f32}, readValues(shape.region().sampleCount())));
        for (const double count : counts) outputs.push_back(readValues(count));
        if (!file) throw Error("cannot read " + name.toStdString());
    }

    std::vector<ImagePtr> inputs;
    std::vector<std::vector<double>> outputs;
};

QStringList filesIn(const QString& folder) {
    return QDir(testDataPath("arrayfire/" + folder)).entryList(QDir::Files);
}

std::vector<double> after(const std::string& step, const ImagePtr& image) {
    return samplesOf(*runSteps(currentDevice(), image, {step}));
}

/// ArrayFire covers −n/2 … n/2−1 for an even length n, and does not mirror that for dilation as we do.
Mask arrayFireMask(const Shape& shape, bool isDilation) {
    Mask mask{shape.width | 1, shape.height | 1, shape.slices | 1};
    const auto covers = [&](int index, int length) {
        return isDilation ? index > 0 || length % 2 == 1 : index < length;
    };
    for (const auto& [x, y, plane] : positionsIn(Shape{mask.width, mask.height, 1, mask.depth}.region())) {
        mask.cells.push_back(
            covers(x, shape.width) && covers(y, shape.height) && covers(plane.slice, shape.slices) ? 1 : 0);
    }
    return mask;
}

/// From output to input, for a turn about the centres. ArrayFire rounds it to three decimals.
std::array<double, 6> arrayFireRotation(double degrees, const Shape& from, const Shape& to) {
    const double c = std::cos(degrees * std::numbers::pi / 180);
    const double s = std::sin(degrees * std::numbers::pi / 180);
    const double x = (to.width - 1) / 2.0;
    const double y = (to.height - 1) / 2.0;
    std::array matrix{c,  s, (from.width - 1) / 2.0 - c * x - s * y,
                      -s, c, (from.height - 1) / 2.0 + s * x - c * y};
    for (double& entry : matrix) entry = std::round(entry * 1000) / 1000;
    return matrix;
}

/// Within a pixel of the edge, ArrayFire gives 0 where we still sample.
bool isNearEdge(double position, int size) {
    return size > 1 && ((position > -1 && position < 0) || (position > size - 1 && position < size));
}

/// The share of the pixels clear of the input's edge that differ by more than `allowed`.
double shareThatDiffers(const HostImage& actual, const std::vector<double>& expected, const Shape& input,
                        const std::array<double, 6>& m, double allowed) {
    const std::vector<Position> positions = positionsIn(actual.info().region());
    if (positions.size() != expected.size()) return 1;
    double count = 0;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const auto& [x, y, plane] = positions[i];
        if (isNearEdge(m[0] * x + m[1] * y + m[2], input.width) ||
            isNearEdge(m[3] * x + m[4] * y + m[5], input.height))
            continue;
        count += std::abs(sampleAt(actual, x, y, plane) - expected[i]) > allowed ? 1 : 0;
    }
    return count / static_cast<double>(positions.size());
}

}  // namespace

class TestArrayFire : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }
    void initTestCase() { SKIP_WITHOUT_TEST_DATA(); }

    void histogram() {
        for (const QString& name : filesIn("histogram")) {
            const Vectors vectors("histogram/" + name);
            std::string step = "histogram per=plane bins=256 min=0 max=255";
            if (name.startsWith("100")) step = "histogram per=plane bins=100 min=0 max=99";
            if (name.startsWith("40")) step = "histogram per=plane bins=40 min=0 max=100";
            const Table table = tableOfSteps(currentDevice(), vectors.inputs[0], {step});
            const auto& counts = std::get<std::vector<std::int64_t>>(
                std::ranges::find(table.columns, "count", &Column::name)->values);
            QVERIFY2(std::ranges::equal(counts, vectors.outputs[0]), qPrintable(name));
        }
    }

    void scan() {
        for (const QString& name : filesIn("scan")) {
            const Vectors vectors("scan/" + name);
            for (std::size_t axis = 0; axis < vectors.outputs.size(); ++axis) {
                QCOMPARE(after(concat("cumsum axis=", "xyzt"[axis]), vectors.inputs[0]),
                         vectors.outputs[axis]);
            }
        }
    }

    void median() {
        for (const QString& name : filesIn("medianfilter")) {
            const Vectors vectors("medianfilter/" + name);
            const std::string step = concat("median radius=1 radius_y=", name.contains("3x1") ? 0 : 1,
                                            " border=", name.contains("zero") ? "zero" : "mirror");
            QVERIFY2(after(step, vectors.inputs[0]) == vectors.outputs[0], qPrintable(name));
        }
    }

    void morphology() {
        for (const QString& name : filesIn("morph")) {
            const Vectors vectors("morph/" + name);
            const bool isDilation = name.startsWith("dilate");
            const std::string mask = formatMask(arrayFireMask(vectors.inputs[1]->info().shape, isDilation));
            QVERIFY2(after((isDilation ? "dilate mask=" : "erode mask=") + mask, vectors.inputs[0]) ==
                         vectors.outputs[0],
                     qPrintable(name));
        }
    }

    void sobel() {
        const Vectors vectors("sobel/rectangle.test");
        QCOMPARE(after("sobel output=x border=mirror", vectors.inputs[0]), vectors.outputs[0]);
        QCOMPARE(after("sobel output=y border=mirror", vectors.inputs[0]), vectors.outputs[1]);
    }

    void gradient() {
        for (const QString& name : filesIn("grad")) {
            const Vectors vectors("grad/" + name);
            QCOMPARE(after("gradient output=x", vectors.inputs[0]), vectors.outputs[0]);
            QCOMPARE(after("gradient output=y", vectors.inputs[0]), vectors.outputs[1]);
        }
    }

    void regions() {
        for (const QString& name : filesIn("regions")) {
            const Vectors vectors("regions/" + name);
            const std::vector<double> labels = after(
                name.contains("_4") ? "label connectivity=4" : "label connectivity=8", vectors.inputs[0]);
            // ArrayFire numbers the same objects in an order of its own.
            std::map<double, double> renumbered{{0, 0}};
            std::vector<double> expected = vectors.outputs[0];
            for (double& label : expected) label = renumbered.emplace(label, renumbered.size()).first->second;
            QCOMPARE(labels, expected);
        }
    }

    void rotate() {
        constexpr std::array<int, 12> angles{180, 90, 45, -45, 60, 30, 15, 10, 1, 360, -180, 0};
        for (const QString& name : filesIn("rotate")) {
            const Vectors vectors("rotate/" + name);
            const bool isLinear = name.contains("linear");
            const std::string sampling = isLinear ? " interpolation=linear" : " interpolation=nearest";
            const Shape from = vectors.inputs[0]->info().shape;
            for (std::size_t index = 0; index < vectors.outputs.size(); ++index) {
                const int angle = angles.at(index / 2);
                const bool isEnlarged = index % 2 == 0;
                const double c = std::abs(std::cos(angle * std::numbers::pi / 180));
                const double s = std::abs(std::sin(angle * std::numbers::pi / 180));
                // ArrayFire rounds the enlarged size down, where `expand` keeps every pixel.
                const Shape to = isEnlarged ? Shape{static_cast<int>(from.width * c + from.height * s + 1e-6),
                                                    static_cast<int>(from.height * c + from.width * s + 1e-6)}
                                            : from;
                const std::array<double, 6> m = arrayFireRotation(angle, from, to);
                const auto share = [&](const std::string& step, double allowed) {
                    return shareThatDiffers(*runSteps(currentDevice(), vectors.inputs[0], {step + sampling}),
                                            vectors.outputs[index], from, m, allowed);
                };
                const std::string where = concat(name.toStdString(), " output ", index);
                const std::string transform =
                    concat("transform inverse=true width=", to.width, " height=", to.height, " matrix=", m[0],
                           ',', m[1], ',', m[2], ',', m[3], ',', m[4], ',', m[5]);
                QVERIFY2(share(transform, 1) <= (isLinear ? 0.02 : 0.005), where.c_str());

                // Our matrix is not rounded, so positions differ by up to 0.06 pixels in this noise.
                const std::string rotation = concat("rotate angle=", angle, isEnlarged ? " size=expand" : "");
                if (angle % 90 == 0) QVERIFY2(share(rotation, 1) <= 0.005, where.c_str());
                if (!isEnlarged) QVERIFY2(share(rotation, 16) <= (isLinear ? 0.02 : 0.04), where.c_str());
            }
        }
    }

    void approx() {
        for (const QString name : {"approx1.test", "approx2.test"}) {
            const Vectors vectors("approx/" + name);
            const Shape from = vectors.inputs[0]->info().shape;
            const bool isAlongRows = vectors.inputs.size() == 2;
            const Shape to{vectors.inputs[1]->info().shape.width,
                           isAlongRows ? from.height : vectors.inputs[1]->info().shape.height};
            const auto position = [&](int axis, int x, int y) {
                if (isAlongRows) return axis == 0 ? sampleAt(*vectors.inputs[1], x, 0) : y;
                return sampleAt(*vectors.inputs[1 + axis], x, y);
            };
            // One source holds all three: the samples, then the x and the y positions, as channels.
            const Shape all{std::max(from.width, to.width), std::max(from.height, to.height), 3};
            const ImagePtr source = makeImage({all, SampleType::f32}, [&](int x, int y, PlaneIndex plane) {
                if (plane.channel > 0) return position(plane.channel - 1, x % to.width, y % to.height);
                return sampleAt(*vectors.inputs[0], x % from.width, y % from.height);
            });
            const auto crop = [](const Shape& size) {
                return concat("crop x=0 y=0 width=", size.width, " height=", size.height);
            };
            for (const int output : {0, 1}) {
                const ImagePtr result =
                    runSteps(currentDevice(), source,
                             {"channel channel=2", crop(to) + " id=xs", "channel channel=3 input=source",
                              crop(to) + " id=ys", "channel channel=1 input=source", crop(from),
                              concat("remap x=xs y=ys interpolation=", output == 0 ? "nearest" : "linear")});
                const auto expected = [&](int x, int y, PlaneIndex) -> std::optional<Exact> {
                    if (isNearEdge(position(0, x, y), from.width) ||
                        isNearEdge(position(1, x, y), from.height))
                        return std::nullopt;
                    return vectors.outputs[output][y * to.width + x];
                };
                // The files give positions to six decimals, which f32 rounds further.
                for (const auto& [x, y, plane] : positionsIn(to.region())) {
                    const std::optional<Exact> value = expected(x, y, plane);
                    QVERIFY2(!value || std::abs(*value - sampleAt(*result, x, y)) < 0.01, qPrintable(name));
                }
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestArrayFire)
#include "test_arrayfire.moc"
