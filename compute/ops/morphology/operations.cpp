#include "compute/ops/blobs/scales.hpp"
#include "compute/ops/families.hpp"
#include "compute/ops/morphology/extremum.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

using Kind = Extremum::Kind;
using Result = Extremum::Result;

/// How an operation is made of an erosion and a dilation.
struct Recipe {
    enum class Order {
        /// Only the first.
        single,
        /// The opposite follows on the first's result, and the input is the other image.
        inTurn,
        /// Both read the input, and the first's result is the other image.
        sideBySide,
    };

    Kind first;
    Order order = Order::single;
    Result result = Result::extremeUnlessMissing;
};

using Order = Recipe::Order;

ImageInfo outputOf(const ImageInfo& input, const Recipe& recipe) {
    // The difference of two labels is no label.
    const bool keepsKind = recipe.result == Result::extremeUnlessMissing || input.kind == ImageKind::mask;
    return keepsKind ? input : input.asIntensity(input.type);
}

class Morphology : public Stage {
public:
    Morphology(const ImageInfo& input, const Window& window, Recipe recipe)
        : Stage(outputOf(input, recipe), Role::filter),
          recipe_(recipe),
          first_(recipe.first, window, input.shape),
          second_(recipe.first == Kind::erosion ? Kind::dilation : Kind::erosion, window, input.shape) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return firstRegion(output).grown(first_.halo());
    }

    /// The first result, its copy with a border, and a large box's first pass.
    double scratchBytesPerSample() const override {
        return (recipe_.order == Order::single ? 1 : 3) * bytesPerSample(info().type);
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        const DeviceImage& input = inputs.front();
        if (recipe_.order == Order::single) return first_.apply(device, input, output);

        const DeviceImage first(device, info(), firstRegion(output.region()));
        first_.apply(device, input, first);
        const bool isInTurn = recipe_.order == Order::inTurn;
        second_.apply(device, isInTurn ? first : input, output, recipe_.result, isInTurn ? input : first);
    }

protected:
    void setWindow(const Window& window) { *this = Morphology(info(), window, recipe_); }

private:
    Region firstRegion(const Region& output) const {
        if (recipe_.order != Order::inTurn) return output;
        return withAlignedColumns(output.grown(second_.halo()).within(info().region()), info().shape.width);
    }

    Recipe recipe_;
    Extremum first_;
    Extremum second_;
};

Window windowOf(const Arguments& arguments, const ImageInfo& input) {
    if (const Mask& mask = arguments.mask("mask"); !mask.cells.empty()) return mask;
    constexpr std::array forms{Footprint::Form::ellipsoid, Footprint::Form::box, Footprint::Form::cross};
    Radii radii = radiiOf(arguments);
    if (input.kind == ImageKind::labels3d && radii.z == 0) radii.z = arguments.length("radius", SpaceAxis::z);
    return Footprint{forms[arguments.choice<int>("shape")], radii};
}

template <Recipe recipe>
Operation morphology(const char* name, const char* title, const char* help,
                     std::vector<std::string> keywords) {
    std::vector<Parameter> parameters = radiusParameters(1);
    parameters.back().help += " 3D labels then take the radius.";
    parameters.push_back(
        choiceParameter("shape", {"disk", "square", "cross"},
                        "The window's shape. In 3D, a disk is a ball and a square is a box."));
    parameters.push_back({.name = "mask",
                          .type = ParameterType::mask,
                          .defaultValue = Mask{},
                          .help =
                              "A window of your own in place of the shape and radii: rows of 0 and 1 such as "
                              "010/111/010, with | between slices.",
                          .advanced = true});
    keywords.emplace_back("morphology");
    return {
        .name = name,
        .title = title,
        .category = "Morphology",
        .help = help,
        .keywords = std::move(keywords),
        .parameters = std::move(parameters),
        .bind = [](const Arguments& arguments, std::span<const ImageInfo> inputs) -> std::unique_ptr<Stage> {
            return std::make_unique<Morphology>(inputs.front(), windowOf(arguments, inputs.front()), recipe);
        }};
}

constexpr Recipe topHat{Kind::erosion, Order::inTurn, Result::otherMinusExtreme};

class SubtractBackground final : public Morphology {
public:
    static constexpr double maxRadius = 1000;

    SubtractBackground(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Morphology(inputs.front(), diskOf(arguments), recipeFor(arguments, inputs.front().type)),
          isAuto_(arguments.isAuto("radius")) {}

    void prepare(LazyInputs inputs) override {
        if (!isAuto_) return;
        double size = 0;
        for (int channel = 0; channel < info().dataChannels().end; ++channel) {
            size =
                std::max(size, Scales(*inputs.front(), channel, Scales::Reading::intensities).objectSize());
        }
        // Room for objects several times as wide as the typical one.
        const double radius = std::min(std::round(3 * size), maxRadius);
        setWindow(Footprint{Footprint::Form::ellipsoid, {radius, radius}});
        reportAutoValue("radius", radius);
    }

private:
    static Footprint diskOf(const Arguments& arguments) {
        if (arguments.isAuto("radius")) return {Footprint::Form::ellipsoid, {1, 1}};
        return {Footprint::Form::ellipsoid,
                {arguments.length("radius"), arguments.length("radius", SpaceAxis::y)}};
    }

    static Recipe recipeFor(const Arguments& arguments, SampleType type) {
        if (!arguments.flag("light")) return topHat;
        // Dark objects stay dark, so a type without negative values needs its background at the top.
        return {Kind::dilation, Order::inTurn,
                lowestSample(type) < 0 ? Result::otherMinusExtreme : Result::invertedExtremeMinusOther};
    }

    bool isAuto_;
};

Operation subtractBackground() {
    return {.name = "subtract_background",
            .title = "Subtract background",
            .category = "Morphology",
            .help = "Evens out the background by removing whatever a disk of the radius fits into.",
            .keywords = {"rolling ball", "uneven illumination", "shading", "flatten", "top-hat"},
            .parameters = {{.name = "radius",
                            .type = ParameterType::length,
                            .defaultValue = 50.0,
                            .help = "Make it larger than the radius of the largest object to keep. auto "
                                    "takes three times the size of a typical one.",
                            .range = {1, SubtractBackground::maxRadius},
                            .slider = {1, 150},
                            .allowsAuto = true},
                           {.name = "light",
                            .type = ParameterType::boolean,
                            .defaultValue = false,
                            .help = "For dark objects on a light background, which becomes white, or 0 in "
                                    "types that have negative values."}},
            .bind = bindStage<SubtractBackground>};
}

}  // namespace

std::vector<Operation> morphologyOperations() {
    return {
        morphology<Recipe{Kind::erosion}>(
            "erode", "Erode", "Takes the least value in the window, which shrinks bright objects.",
            {"erosion", "minimum filter", "shrink"}),
        morphology<Recipe{Kind::dilation}>(
            "dilate", "Dilate",
            "Takes the greatest value in the mirrored window, which grows bright objects.",
            {"dilation", "maximum filter", "grow", "expand"}),
        morphology<Recipe{Kind::erosion, Order::inTurn}>(
            "open", "Open", "Erodes, then dilates: removes bright details that the window does not fit into.",
            {"opening", "remove specks", "remove small objects"}),
        morphology<Recipe{Kind::dilation, Order::inTurn}>(
            "close", "Close", "Dilates, then erodes: fills dark gaps that the window does not fit into.",
            {"closing", "fill gaps", "bridge", "join"}),
        morphology<topHat>("tophat", "Top-hat",
                           "The image minus its opening: keeps bright details smaller than the window.",
                           {"white top-hat", "top hat", "spots"}),
        morphology<Recipe{Kind::dilation, Order::inTurn, Result::extremeMinusOther}>(
            "blackhat", "Black-hat",
            "The closing minus the image: shows dark details smaller than the window.",
            {"black top-hat", "bottom hat", "dark spots"}),
        morphology<Recipe{Kind::erosion, Order::sideBySide, Result::extremeMinusOther}>(
            "morph_gradient", "Morphological gradient",
            "The dilation minus the erosion, which outlines objects.",
            {"outline", "edges", "boundary", "range filter"}),
        subtractBackground()};
}

}  // namespace reticle
