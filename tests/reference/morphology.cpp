#include <array>

#include "compute/base/text.hpp"
#include "tests/support/reference.hpp"

namespace reticle::test {
namespace {

using Offsets = std::vector<std::array<int, 3>>;
using Samples = std::function<Exact(int x, int y, PlaneIndex plane)>;

bool isInShape(std::string_view shape, std::array<int, 3> offset, std::array<double, 3> radii) {
    if (shape == "square") return true;
    if (shape == "cross") return std::ranges::count(offset, 0) >= 2;
    Exact sum = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (offset[axis] != 0) sum += Exact(offset[axis]) * offset[axis] / radii[axis] / radii[axis];
    }
    return sum <= 1 + 1e-15L;
}

Offsets offsetsOf(std::string_view shape, std::array<double, 3> radii) {
    Offsets offsets;
    for (int z = -static_cast<int>(radii[2]); z <= radii[2]; ++z) {
        for (int y = -static_cast<int>(radii[1]); y <= radii[1]; ++y) {
            for (int x = -static_cast<int>(radii[0]); x <= radii[0]; ++x) {
                if (isInShape(shape, {x, y, z}, radii)) offsets.push_back({x, y, z});
            }
        }
    }
    return offsets;
}

Offsets offsetsOf(const Arguments& arguments) {
    const Mask& mask = arguments.mask("mask");
    if (mask.cells.empty()) {
        const char* vertical = arguments.isAuto("radius_y") ? "radius" : "radius_y";
        return offsetsOf(arguments.text("shape"),
                         {arguments.length("radius"), arguments.length(vertical, SpaceAxis::y),
                          arguments.length("radius_z", SpaceAxis::z)});
    }
    Offsets offsets;
    for (const auto& [x, y, plane] : positionsIn(Shape{mask.width, mask.height, 1, mask.depth}.region())) {
        if (mask.at(x, y, plane.slice))
            offsets.push_back({x - mask.width / 2, y - mask.height / 2, plane.slice - mask.depth / 2});
    }
    return offsets;
}

bool isValid(const ImageInfo& info, int x, int y) {
    return info.validArea.isWhole() || info.validArea.span(y, info.shape.width).contains(x);
}

/// Erosion for a `sign` of 1, and dilation for -1.
Samples extremeOf(const Samples& samples, const ImageInfo& info, const Offsets& offsets, int sign) {
    const Exact limit = sign > 0 ? highestSample(info.type) : lowestSample(info.type);
    const Exact neutral = isFloat(info.type) ? sign * std::numeric_limits<Exact>::infinity() : limit;
    return [=, whole = info.region()](int x, int y, PlaneIndex plane) {
        if (const Exact own = samples(x, y, plane); std::isnan(own)) return own;
        Exact best = neutral;
        for (const auto& [dx, dy, dz] : offsets) {
            const Position at{
                x + sign * dx, y + sign * dy, {plane.channel, plane.slice + sign * dz, plane.frame}};
            if (!whole.x.contains(at.x) || !whole.y.contains(at.y) ||
                !whole.slices.contains(at.plane.slice) || !isValid(info, at.x, at.y))
                continue;
            const Exact sample = samples(at.x, at.y, at.plane);
            if (sign > 0 ? sample < best : sample > best) best = sample;
        }
        return best;
    };
}

/// Computes a sample once, and only if it is asked for.
Samples remembered(const Samples& samples, const Shape& shape) {
    const auto known = std::make_shared<std::vector<std::optional<Exact>>>();
    return [=](int x, int y, PlaneIndex plane) {
        known->resize(shape.region().sampleCount());
        const std::int64_t index =
            (std::int64_t{plane.frame} * shape.slices + plane.slice) * shape.channels + plane.channel;
        std::optional<Exact>& sample = (*known)[(index * shape.height + y) * shape.width + x];
        if (!sample) sample = samples(x, y, plane);
        return *sample;
    };
}

Expectation expectMorphology(const std::string& operation, const ImagePtr& image, const Offsets& offsets) {
    const ImageInfo& info = image->info();
    const Samples input = [image](int x, int y, PlaneIndex plane) { return sampleAt(*image, x, y, plane); };
    const Samples eroded = extremeOf(input, info, offsets, 1);
    const Samples dilated = extremeOf(input, info, offsets, -1);
    const Samples opened = extremeOf(remembered(eroded, info.shape), info, offsets, -1);
    const Samples closed = extremeOf(remembered(dilated, info.shape), info, offsets, 1);
    const Exact white = lowestSample(info.type) < 0 ? 0 : highestSample(info.type);
    // Rounding a difference first to long double and then to double would not be the difference of doubles.
    const auto minus = [type = info.type](Exact a, Exact b) -> Exact {
        return type == SampleType::f64 ? static_cast<double>(a) - static_cast<double>(b) : a - b;
    };

    return expectFiltered(image, info.type, Tolerance::exact, [=](int x, int y, PlaneIndex plane) -> Exact {
        if (!isValid(image->info(), x, y)) return image->info().validArea.fill();
        if (operation == "erode") return eroded(x, y, plane);
        if (operation == "dilate") return dilated(x, y, plane);
        if (operation == "open") return opened(x, y, plane);
        if (operation == "close") return closed(x, y, plane);
        if (operation == "tophat") return minus(input(x, y, plane), opened(x, y, plane));
        if (operation == "blackhat") return minus(closed(x, y, plane), input(x, y, plane));
        if (operation == "morph_gradient") return minus(dilated(x, y, plane), eroded(x, y, plane));
        return white + minus(input(x, y, plane), closed(x, y, plane));
    });
}

Expectation morphology(const Arguments& arguments, const Inputs& inputs) {
    return expectMorphology(arguments.operation(), inputs.front(), offsetsOf(arguments));
}

Expectation subtractBackground(const Arguments& arguments, const Inputs& inputs) {
    return expectMorphology(
        arguments.flag("light") ? "whiten" : "tophat", inputs.front(),
        offsetsOf("disk", {arguments.length("radius"), arguments.length("radius", SpaceAxis::y), 0}));
}

/// One row of scattered cells, wider than any kernel's tile takes at once.
std::string wideMask() {
    std::string cells(2301, '0');
    for (std::size_t x = 0; x < cells.size(); x += 97) cells.replace(x, 1 + x % 11, 1 + x % 11, '1');
    return cells;
}

Cases singleCases(const std::string& name) {
    using enum SampleType;
    const auto step = [&](std::string_view arguments) { return concat(name, ' ', arguments); };
    return joined(
        {casesFor({step("radius=3.6")}, everyType, Content::extremes),
         casesFor({step("radius=1"), step("shape=square")}, fastTypes),
         casesFor(
             {step("radius=2 radius_z=1"), step("radius=4 radius_y=9 shape=square"),
              step("radius=12 radius_y=5 radius_z=2 shape=cross"), step("radius=2 radius_z=1 shape=square"),
              step("mask=10011/01000/00110/10001"), step("mask=1100/0000|0010/0111")},
             fastTypes),
         {{step("radius=0"), {{70, 9}, i16}},
          {step("radius=0 radius_y=0 radius_z=3"), {{70, 9, 1, 9}, u16}},
          {step("mask=110/001"), {{70, 19}, u8}},
          {step("mask=10000"), {{2, 2}, i16}},
          {step("radius=15"), {{150, 70}, u16}},
          {step("radius=15 shape=square"), {{150, 70}, u8}, Content::scene},
          {step("radius=3 radius_z=3"), {{40, 21, 2, 9}, u16}},
          {step("radius=100"), {{31, 17}, f32}, Content::missing},
          {step("radius=255 radius_y=2"), {{1300, 9}, f64}},
          {step("radius=90 radius_y=1 shape=square"), {{2200, 5}, u16}},
          {step("radius=1 radius_y=70 radius_z=1 shape=square"), {{20, 190, 1, 3}, f32}, Content::missing},
          {step("radius=41 shape=square"), {{90, 50}, i32}},
          {step("mask=" + wideMask()), {{2500, 3}, u8}, Content::scene},
          {step("radius=4"), {{150, 90}, u16}, Content::noise, {"rotate angle=20 fill=9"}}}});
}

Cases compoundCases(const std::string& name) {
    using enum SampleType;
    return joined({casesFor({name + " radius=2"}, everyType, Content::extremes),
                   casesFor({name, name + " mask=1101/0100|0000/0011"}, fastTypes),
                   {{name + " mask=1001/0100", {{70, 19}, i16}, Content::extremes},
                    {name + " mask=1001/0100", {{70, 19}, i32}, Content::extremes},
                    {name + " radius=45 radius_y=1 shape=square", {{330, 20}, u16}},
                    {name + " radius=3", {{150, 90}, u8}, Content::scene, {"rotate angle=20"}}}});
}

Cases backgroundCases() {
    return joined(
        {casesFor({"subtract_background radius=3", "subtract_background radius=2 light=true"}, everyType),
         {{"subtract_background", {{60, 30}, SampleType::u16}, Content::scene}}});
}

const Registration registration{
    {"erode", morphology, [] { return singleCases("erode"); }},
    {"dilate", morphology, [] { return singleCases("dilate"); }},
    {"open", morphology, [] { return compoundCases("open"); }},
    {"close", morphology, [] { return compoundCases("close"); }},
    {"tophat", morphology, [] { return compoundCases("tophat"); }},
    {"blackhat", morphology, [] { return compoundCases("blackhat"); }},
    {"morph_gradient", morphology, [] { return compoundCases("morph_gradient"); }},
    {"subtract_background", subtractBackground, backgroundCases}};

}  // namespace
}  // namespace reticle::test
