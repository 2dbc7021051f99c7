#include <numbers>

#include "compute/base/text.hpp"
#include "tests/support/reference.hpp"

namespace reticle::test {
namespace {

using Point = std::array<Exact, 2>;
using Weights = std::vector<std::pair<int, Exact>>;

/// Positions this close to where the answer jumps may fall to either side.
constexpr Exact doubt = 1e-6;

bool isNearWhole(Exact position) {
    return std::abs(position - std::round(position)) < doubt;
}

int nearestPixel(Exact position) {
    return static_cast<int>(std::floor(std::clamp<Exact>(position + 0.5, -1, 1e9)));
}

Weights weightsAt(Exact position, std::string_view interpolation) {
    if (interpolation == "nearest") return {{nearestPixel(position), 1}};
    const int whole = static_cast<int>(std::floor(position));
    const Exact t = position - whole;
    if (t == 0) return {{whole, 1}};
    if (interpolation == "linear") return {{whole, 1 - t}, {whole + 1, t}};
    return {{whole - 1, (-t * t * t + 2 * t * t - t) / 2},
            {whole, (3 * t * t * t - 5 * t * t + 2) / 2},
            {whole + 1, (-3 * t * t * t + 4 * t * t + t) / 2},
            {whole + 2, (t * t * t - t * t) / 2}};
}

struct Sampler {
    Sampler(const Arguments& arguments, ImagePtr input)
        : image(std::move(input)),
          interpolation(arguments.text("interpolation")),
          fill(arguments.number("fill")) {
        if (image->info().kind != ImageKind::intensity) interpolation = "nearest";
        if (!isFloat(image->info().type) && std::isnan(fill)) fill = 0;
    }

    bool holdsData(int x, int y) const {
        const Shape& shape = image->info().shape;
        return y >= 0 && y < shape.height && image->info().validArea.span(y, shape.width).contains(x);
    }

    /// Nothing if a tap falls on what a warp filled in, which test_warps covers.
    std::optional<Exact> sum(const Weights& columns, const Weights& rows, PlaneIndex plane) const {
        const Shape& shape = image->info().shape;
        Exact total = 0;
        for (const auto& [y, down] : rows) {
            for (const auto& [x, across] : columns) {
                if (!holdsData(std::clamp(x, 0, shape.width - 1), std::clamp(y, 0, shape.height - 1)))
                    return std::nullopt;
                total += down * across * borderedSample(*image, x, y, plane, "nearest");
            }
        }
        return total;
    }

    std::optional<Exact> exactlyAt(Point p, PlaneIndex plane) const {
        if (std::isnan(p[0] + p[1]) || !holdsData(nearestPixel(p[0]), nearestPixel(p[1]))) return fill;
        return sum(weightsAt(p[0], interpolation), weightsAt(p[1], interpolation), plane);
    }

    /// For positions that were computed, and so rounded.
    std::optional<Exact> roughlyAt(Point p, PlaneIndex plane) const {
        const int x = nearestPixel(p[0]);
        const int y = nearestPixel(p[1]);
        const auto countData = [&](int reach) {
            const auto isData = [&](const Position& at) { return holdsData(at.x, at.y); };
            return std::ranges::count_if(
                positionsIn(Region{Interval::at(x), Interval::at(y)}.grown({reach, reach})), isData);
        };
        // The valid area's edge runs between pixels.
        if (!image->info().validArea.isWhole() && countData(2) % 25 != 0) return std::nullopt;
        const bool isTie = isNearWhole(p[0] + 0.5) || isNearWhole(p[1] + 0.5);
        if (isTie && (interpolation == "nearest" || countData(1) % 9 != 0)) return std::nullopt;
        if (isFloat(image->info().type) && (isNearWhole(p[0]) || isNearWhole(p[1]))) {
            for (const auto& [dx, dy] : {Point{-2, -2}, Point{-2, 2}, Point{2, -2}, Point{2, 2}}) {
                const Point nudged{p[0] + dx * doubt, p[1] + dy * doubt};
                if (std::isnan(exactlyAt(nudged, plane).value_or(0))) return std::nullopt;
            }
        }
        return exactlyAt(p, plane);
    }

    Expectation expect(Shape shape, std::function<std::optional<Exact>(int, int, PlaneIndex)> at) const {
        return {shape, image->info().type,
                interpolation == "nearest" ? Tolerance::exact : Tolerance::rounding, std::move(at)};
    }

    Shape shapeWith(Exact width, Exact height) const {
        Shape shape = image->info().shape;
        shape.width = std::max(static_cast<int>(width), 1);
        shape.height = std::max(static_cast<int>(height), 1);
        return shape;
    }

    ImagePtr image;
    std::string interpolation;
    Exact fill;
};

/// Narrows in on the width at which the area is greatest, each width having the most height that fits.
Point largestRectangle(Exact width, Exact height, Exact cosine, Exact sine) {
    const auto heightFor = [&](Exact w) {
        return std::min((width - w * cosine) / sine, (height - w * sine) / cosine);
    };
    Exact low = 0;
    Exact high = std::min(width / cosine, height / sine);
    for (int i = 0; i < 200; ++i) {
        const Exact a = low + (high - low) / 3;
        const Exact b = high - (high - low) / 3;
        if (a * heightFor(a) < b * heightFor(b)) {
            low = a;
        } else {
            high = b;
        }
    }
    return {std::floor(low + doubt), std::floor(heightFor(low) + doubt)};
}

Expectation rotate(const Arguments& arguments, const Inputs& inputs) {
    const Sampler sampler(arguments, inputs.front());
    const Exact angle = arguments.number("angle") * std::numbers::pi_v<Exact> / 180;
    const Exact cosine = std::cos(angle);
    const Exact sine = std::sin(angle);
    const Exact width = inputs.front()->info().shape.width;
    const Exact height = inputs.front()->info().shape.height;

    Point size{width, height};
    if (arguments.text("size") == "inside")
        size = largestRectangle(width, height, std::abs(cosine), std::abs(sine));
    if (arguments.text("size") == "expand") {
        size = {std::ceil(std::abs(width * cosine) + std::abs(height * sine) - doubt),
                std::ceil(std::abs(width * sine) + std::abs(height * cosine) - doubt)};
    }
    const Shape shape = sampler.shapeWith(size[0], size[1]);
    return sampler.expect(shape, [=](int x, int y, PlaneIndex plane) {
        const Exact dx = x - (shape.width - 1) / 2.0L;
        const Exact dy = y - (shape.height - 1) / 2.0L;
        return sampler.roughlyAt(
            {(width - 1) / 2 + cosine * dx + sine * dy, (height - 1) / 2 - sine * dx + cosine * dy}, plane);
    });
}

Expectation transform(const Arguments& arguments, const Inputs& inputs) {
    const Sampler sampler(arguments, inputs.front());
    const Shape input = inputs.front()->info().shape;
    const Shape shape = sampler.shapeWith(arguments.numberUnlessAuto("width").value_or(input.width),
                                          arguments.numberUnlessAuto("height").value_or(input.height));
    std::array<Exact, 9> m{0, 0, 0, 0, 0, 0, 0, 0, 1};
    std::ranges::copy(arguments.numbers("matrix"), m.begin());
    const bool isInverse = arguments.flag("inverse");
    const auto w = [m](Exact x, Exact y) { return m[6] * x + m[7] * y + m[8]; };
    const Shape domain = isInverse ? shape : input;
    const Exact centreW = w((domain.width - 1) / 2.0L, (domain.height - 1) / 2.0L);

    return sampler.expect(shape, [=](int x, int y, PlaneIndex plane) -> std::optional<Exact> {
        Point p{(m[0] * x + m[1] * y + m[2]) / w(x, y), (m[3] * x + m[4] * y + m[5]) / w(x, y)};
        if (!isInverse) {
            // Two linear equations say that the matrix takes p to (x, y).
            const std::array<Exact, 6> e{m[0] - x * m[6], m[1] - x * m[7], x * m[8] - m[2],
                                         m[3] - y * m[6], m[4] - y * m[7], y * m[8] - m[5]};
            const Exact determinant = e[0] * e[4] - e[1] * e[3];
            p = {(e[2] * e[4] - e[1] * e[5]) / determinant, (e[0] * e[5] - e[2] * e[3]) / determinant};
        }
        const bool isBeforeHorizon = (isInverse ? w(x, y) : w(p[0], p[1])) * centreW > 0;
        return isBeforeHorizon ? sampler.roughlyAt(p, plane) : sampler.fill;
    });
}

Weights resizeWeights(int index, int from, int to, std::string_view interpolation) {
    if (to >= from || interpolation == "nearest")
        return weightsAt((index + 0.5L) * from / to - 0.5L, interpolation);
    Weights weights;
    const Exact begin = Exact(index) * from / to;
    const Exact end = Exact(index + 1) * from / to;
    for (int pixel = static_cast<int>(begin); pixel < end; ++pixel)
        weights.emplace_back(
            pixel, (std::min<Exact>(pixel + 1, end) - std::max<Exact>(pixel, begin)) / (end - begin));
    return weights;
}

Expectation resize(const Arguments& arguments, const Inputs& inputs) {
    const Sampler sampler(arguments, inputs.front());
    const Shape input = inputs.front()->info().shape;
    double scale = arguments.number("scale");
    if (!arguments.isAuto("height")) scale = arguments.number("height") / input.height;
    if (!arguments.isAuto("width")) scale = arguments.number("width") / input.width;
    Shape shape =
        sampler.shapeWith(std::round(input.width * scale),
                          arguments.numberUnlessAuto("height").value_or(std::round(input.height * scale)));
    shape.slices = std::max(static_cast<int>(std::round(input.slices * arguments.number("scale_z"))), 1);

    return sampler.expect(shape, [=](int x, int y, PlaneIndex plane) -> std::optional<Exact> {
        const Point centre{(x + 0.5L) * input.width / shape.width - 0.5L,
                           (y + 0.5L) * input.height / shape.height - 0.5L};
        const bool isEnlarged =
            shape.width >= input.width && shape.height >= input.height && shape.slices == input.slices;
        const bool mayBeInDoubt =
            (isEnlarged && sampler.interpolation != "nearest") || !sampler.image->info().validArea.isWhole();
        if (mayBeInDoubt && !sampler.roughlyAt(centre, plane)) return std::nullopt;
        if (!sampler.holdsData(nearestPixel(centre[0]), nearestPixel(centre[1]))) return sampler.fill;

        Exact total = 0;
        for (const auto& [slice, weight] :
             resizeWeights(plane.slice, input.slices, shape.slices, sampler.interpolation)) {
            const std::optional<Exact> sum =
                sampler.sum(resizeWeights(x, input.width, shape.width, sampler.interpolation),
                            resizeWeights(y, input.height, shape.height, sampler.interpolation),
                            {plane.channel, slice, plane.frame});
            if (!sum) return std::nullopt;
            total += weight * *sum;
        }
        return total;
    });
}

Expectation remap(const Arguments& arguments, const Inputs& inputs) {
    const Sampler sampler(arguments, inputs.front());
    const Shape grid = inputs[1]->info().shape;
    return sampler.expect(sampler.shapeWith(grid.width, grid.height), [=](int x, int y, PlaneIndex plane) {
        const auto position = [&](const HostImage& map) {
            const Shape& shape = map.info().shape;
            if (!map.info().validArea.span(y, shape.width).contains(x)) return Exact{-1};
            return sampleAt(
                map, x, y,
                {plane.channel % shape.channels, plane.slice % shape.slices, plane.frame % shape.frames});
        };
        return sampler.exactlyAt({position(*inputs[1]), position(*inputs[2])}, plane);
    });
}

/// The mean across the line at `middle`, of what lies on data.
double meanAcross(const Sampler& sampler, Point middle, Point direction, int width, PlaneIndex plane) {
    Exact total = 0;
    int count = 0;
    for (int across = 0; across < width; ++across) {
        const Exact aside = across - (width - 1) / 2.0L;
        const Point p{middle[0] - aside * direction[1], middle[1] + aside * direction[0]};
        if (!sampler.holdsData(nearestPixel(p[0]), nearestPixel(p[1]))) continue;
        total += sampler.exactlyAt(p, plane).value_or(NAN);
        ++count;
    }
    return static_cast<double>(count > 0 ? total / count : sampler.fill);
}

Table profileTable(const Arguments& arguments, const ImagePtr& image) {
    const Sampler sampler(arguments, image);
    const Shape shape = image->info().shape;
    const double y0 = arguments.numberUnlessAuto("y0").value_or(shape.height / 2);
    const Point start{arguments.numberUnlessAuto("x0").value_or(0), y0};
    const Point line{arguments.numberUnlessAuto("x1").value_or(shape.width - 1) - start[0],
                     arguments.numberUnlessAuto("y1").value_or(y0) - start[1]};
    const Exact length = std::hypot(line[0], line[1]);
    const Point direction = length > 0 ? Point{line[0] / length, line[1] / length} : Point{1, 0};
    const int steps = static_cast<int>(std::ceil(length));

    std::array<std::vector<std::int64_t>, 2> planes;
    std::vector<std::vector<double>> reals(3 + shape.channels);
    for (const auto& [step, unused, plane] :
         positionsIn(Shape{steps + 1, 1, 1, shape.slices, shape.frames}.region())) {
        const auto part = [&, step = step](Exact whole) { return whole * step / std::max(steps, 1); };
        const Point middle{start[0] + part(line[0]), start[1] + part(line[1])};
        planes[0].push_back(plane.frame + 1);
        planes[1].push_back(plane.slice + 1);
        reals[0].push_back(static_cast<double>(part(length)));
        for (int axis = 0; axis < 2; ++axis) reals[1 + axis].push_back(static_cast<double>(middle[axis]));
        for (int channel = 0; channel < shape.channels; ++channel) {
            reals[3 + channel].push_back(meanAcross(sampler, middle, direction, arguments.integer("width"),
                                                    {channel, plane.slice, plane.frame}));
        }
    }
    Table table;
    if (shape.frames > 1) table.columns.push_back({"frame", planes[0]});
    if (shape.slices > 1) table.columns.push_back({"slice", planes[1]});
    table.columns.insert(table.columns.end(), {{"distance", reals[0]}, {"x", reals[1]}, {"y", reals[2]}});
    for (int channel = 1; channel <= shape.channels; ++channel)
        table.columns.push_back(
            {shape.channels > 1 ? concat("value_c", channel) : "value", reals[2 + channel]});
    table.columns.push_back({"unit", std::vector<std::string>(reals[0].size(), "px")});
    return table;
}

Expectation profile(const Arguments& arguments, const Inputs& inputs) {
    Expectation expected = expectEqualTo(inputs.front(), Tolerance::rounding);
    expected.table = [table = profileTable(arguments, inputs.front())] { return table; };
    return expected;
}

using enum SampleType;

Cases rotateCases() {
    return joined(
        {casesFor({"rotate angle=30"}, everyType),
         casesFor({"rotate angle=-100 size=expand interpolation=cubic fill=7"}, {u8, u16, i16, f32, f64}),
         casesFor({"rotate angle=11 size=inside interpolation=nearest", "rotate angle=270 size=expand"},
                  {u8, u16, f32, i64}),
         {{"rotate angle=45", {{330, 290}, u8}},
          {"rotate angle=45 interpolation=cubic", {{330, 290}, u16}},
          {"rotate angle=-135 size=inside interpolation=cubic", {{190, 190}, f32}},
          {"rotate angle=90", {{70, 41}, f32}, Content::missing},
          {"rotate angle=5 fill=nan", {{70, 41}, f32}},
          {"rotate angle=33", {.shape = {90, 70}, .type = u8, .kind = ImageKind::mask}},
          {"rotate angle=-20 fill=3", {{200, 150}, u16}, Content::noise, {"rotate angle=35 fill=900"}}}});
}

Cases transformCases() {
    const std::string perspective = "transform matrix=0.9,0.13,2.3,-0.11,1.07,1.2,0.0011,-0.0023,1";
    return joined(
        {casesFor({"transform matrix=1.1,0.3,-2.25,-0.2,0.9,3.1", perspective}, fastTypes),
         casesFor({perspective + " interpolation=nearest", perspective + " inverse=true interpolation=cubic"},
                  {u16, i32}),
         {{"transform matrix=0.21,0.03,0,0,0.17,0 width=70 height=50", {{400, 300}, u16}},
          {"transform matrix=9.3,0,-50,0,7.7,-30 width=300 height=200", {{40, 30}, u8}},
          {"transform matrix=-2,0,0,0,-2,0,-0.003,0,-2", {{260, 200}, u8}},
          // The horizon crosses the output, and then the input.
          {"transform matrix=1,0,0,0,1,0,0.0123,0.0031,1", {{260, 200}, u16}},
          {"transform matrix=1,0,0,0,1,0,-0.0053,0.0007,1", {{260, 200}, u16}},
          {"transform matrix=1,0,5000,0,1,0 fill=5", {{70, 40}, u8}},
          {"transform matrix=131073.3,0,1.2,0,1,0.3 inverse=true", {{150, 40}, u16}}}});
}

Cases resizeCases() {
    return joined({casesFor({"resize scale=0.37"}, everyType),
                   casesFor({"resize scale=1.7", "resize width=50 height=110 interpolation=cubic",
                             "resize scale_z=2.4 interpolation=cubic", "resize height=4 scale_z=0.5",
                             "resize scale=0.5 scale_z=2 interpolation=nearest"},
                            fastTypes),
                   {{"resize width=1 height=1", {{3000, 40}, u16}, Content::constant},
                    {"resize scale=0.01", {{900, 700}, f32}},
                    {"resize width=3 height=2", {{4100, 300}, u16}},
                    {"resize scale=0.5", {{406, 30, 2}, u8}},
                    {"resize width=150", {{450, 33}, u16}},
                    {"resize scale=0.25", {{600, 40}, f32}, Content::missing},
                    {"resize scale=0.5", {{150, 20}, i32}},
                    {"resize scale=0.5", {{200, 150}, u8}, Content::noise, {"rotate angle=35"}},
                    {"resize scale=0.93", {{2500, 9}, u8}},
                    {"resize width=4500 height=2 interpolation=cubic", {{1500, 3}, u16}},
                    {"resize scale_z=3 interpolation=cubic", {{70, 9, 1, 7}, u16}},
                    {"resize scale=2 interpolation=nearest", {{70, 40}, u8}},
                    {"resize scale=0.4 fill=9", {{200, 150}, u16}, Content::noise, {"rotate angle=35"}}}});
}

Cases remapCases() {
    // Scenes hold values up to 255, which makes them positions in an image of about that size.
    const std::vector<std::string> maps{
        "transform matrix=1.3,0,0.4,0,1.3,0.4 width=150 height=70 id=x",
        "transform matrix=0,1.1,0.2,1.1,0,0.3 width=150 height=70 input=source id=y"};
    Cases cases;
    for (const SampleType type : {u8, u16, i32, f32, f64}) {
        for (const char* arguments : {"", " interpolation=cubic fill=7", " interpolation=nearest"})
            cases.push_back({concat("remap input=source x=x y=y", arguments),
                             {{200, 170, 2}, type},
                             Content::scene,
                             maps});
    }
    cases.push_back({"remap x=source y=source", {{1, 1}, f32}});
    cases.push_back({"remap x=source y=source", {{600, 600}, f32}, Content::missing});
    cases.push_back({"remap input=source x=x y=x",
                     {{200, 170, 1, 3, 2}, f32},
                     Content::scene,
                     {"resize scale_z=0.1 id=x"}});
    cases.push_back({"remap x=x y=x fill=3",
                     {{200, 170}, f32},
                     Content::scene,
                     {"rotate angle=20 id=x", "rotate angle=50 input=source"}});
    return cases;
}

Cases profileCases() {
    return joined({casesFor({"profile x0=-3.2 y0=1.3 x1=150.7 y1=60.1 width=3 fill=9"}, everyType),
                   casesFor({"profile", "profile x0=4.1 y0=30.3 x1=1.2 y1=-1.1 interpolation=cubic",
                             "profile x0=0.3 y0=0.1 x1=17.2 y1=8.9 width=4 interpolation=nearest"},
                            fastTypes),
                   {{"profile x0=2500.3 y0=20.2 x1=3.1 y1=1.7", {{2600, 25}, u16}}}});
}

const Registration registration{{"rotate", rotate, rotateCases},
                                {"transform", transform, transformCases},
                                {"resize", resize, resizeCases},
                                {"remap", remap, remapCases},
                                {"profile", profile, profileCases}};

}  // namespace
}  // namespace reticle::test
