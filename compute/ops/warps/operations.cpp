#include <numbers>

#include "compute/base/error.hpp"
#include "compute/ops/families.hpp"
#include "compute/ops/warps/matrix.hpp"
#include "compute/ops/warps/matrix_warp.hpp"
#include "compute/ops/warps/warps.hpp"

namespace reticle {
namespace {

enum class RotatedSize { same, expand, inside };

struct Turn {
    double cosine;
    double sine;
};

/// Exact for quarter turns.
Turn turnOf(double degrees) {
    int quarters = 0;
    const double radians = std::remquo(degrees, 90.0, &quarters) * std::numbers::pi / 180;
    Turn turn{std::cos(radians), std::sin(radians)};
    for (int i = 0; i < (quarters & 3); ++i) turn = {-turn.sine, turn.cosine};
    return turn;
}

/// The width and height of the largest upright rectangle inside a turned one.
std::array<double, 2> largestInside(double width, double height, double cosine, double sine) {
    // Two corners touch the long sides, unless the short sides get in the way and all four touch.
    const double shortSide = std::min(width, height);
    if (shortSide <= 2 * sine * cosine * std::max(width, height) * (1 + 1e-12)) {
        const double half = shortSide / 2;
        return width >= height ? std::array{half / sine, half / cosine}
                               : std::array{half / cosine, half / sine};
    }
    const double divisor = cosine * cosine - sine * sine;
    return {(width * cosine - height * sine) / divisor, (height * cosine - width * sine) / divisor};
}

/// `aspect` is a pixel's height over its width.
Shape rotatedShape(const Shape& input, double aspect, Turn turn, RotatedSize size) {
    constexpr double rounding = 1e-6;
    const double cosine = std::abs(turn.cosine);
    const double sine = std::abs(turn.sine);
    const double width = input.width;
    const double height = input.height * aspect;
    std::array<double, 2> sides{1.0 * input.width, 1.0 * input.height};
    if (size == RotatedSize::expand) {
        sides = {std::ceil(width * cosine + height * sine - rounding),
                 std::ceil((width * sine + height * cosine) / aspect - rounding)};
    } else if (size == RotatedSize::inside) {
        sides = largestInside(width, height, cosine, sine);
        sides = {std::floor(sides[0] + rounding), std::floor(sides[1] / aspect + rounding)};
    }
    return resizedShape(input, sides[0], sides[1], input.slices);
}

std::unique_ptr<Stage> bindRotate(const Arguments& arguments, std::span<const ImageInfo> inputs) {
    const ImageInfo& input = inputs.front();
    const Turn turn = turnOf(arguments.number("angle"));
    const auto size = arguments.choice<RotatedSize>("size");

    // Pixels that are not square turn in space, so that objects keep their shape. Quarter turns swap their
    // sides.
    const auto [pixelWidth, pixelHeight, pixelDepth] = input.calibration.pixelSize;
    const double aspect = turn.sine != 0 && turn.cosine != 0 ? pixelHeight / pixelWidth : 1;
    const Shape shape = rotatedShape(input.shape, aspect, turn, size);

    Matrix3 matrix{turn.cosine, turn.sine * aspect, 0, -turn.sine / aspect, turn.cosine, 0, 0, 0, 1};
    const Homogeneous centre = mapped(matrix, (shape.width - 1) / 2.0, (shape.height - 1) / 2.0);
    matrix[2] = (input.shape.width - 1) / 2.0 - centre[0];
    matrix[5] = (input.shape.height - 1) / 2.0 - centre[1];
    return std::make_unique<MatrixWarp>(input, shape, matrix, Sampling(arguments, input));
}

/// The matrix as given, with the sign that makes w positive at the centre of what it maps from.
Matrix3 givenMatrix(const std::vector<double>& numbers, const Shape& domain) {
    if (numbers.size() != 6 && numbers.size() != 9) {
        throw UsageError(concat("matrix has ", numbers.size(),
                                " numbers, but it needs 6 or 9, row by row, such as 1,0,5,0,1,0"));
    }
    Matrix3 matrix{0, 0, 0, 0, 0, 0, 0, 0, 1};
    std::ranges::copy(numbers, matrix.begin());
    if (mapped(matrix, (domain.width - 1) / 2.0, (domain.height - 1) / 2.0)[2] < 0) {
        for (double& entry : matrix) entry = -entry;
    }
    return matrix;
}

std::unique_ptr<Stage> bindTransform(const Arguments& arguments, std::span<const ImageInfo> inputs) {
    const ImageInfo& input = inputs.front();
    const Shape shape =
        resizedShape(input.shape, arguments.numberUnlessAuto("width").value_or(input.shape.width),
                     arguments.numberUnlessAuto("height").value_or(input.shape.height), input.shape.slices);
    const bool mapsOutput = arguments.flag("inverse");
    const Matrix3 matrix = givenMatrix(arguments.numbers("matrix"), mapsOutput ? shape : input.shape);
    const std::optional<Matrix3> inverse = inverseOf(matrix);
    if (!inverse) {
        throw UsageError(
            "matrix flattens the image to a line or a point. Check that its numbers go row by row, "
            "as in 1,0,5,0,1,0");
    }
    return std::make_unique<MatrixWarp>(input, shape, mapsOutput ? matrix : *inverse,
                                        Sampling(arguments, input));
}

Operation rotateOperation() {
    return {.name = "rotate",
            .title = "Rotate",
            .category = "Geometry",
            .help =
                "Turns the image clockwise about its centre. Objects keep their shape where pixels are not "
                "square.",
            .keywords = {"turn", "straighten", "angle", "orientation"},
            .parameters = withSamplingParameters(
                {{.name = "angle",
                  .defaultValue = 0.0,
                  .help = "In degrees, clockwise on screen.",
                  .slider = {-180, 180},
                  .unit = "°"},
                 choiceParameter(
                     "size", {"same", "expand", "inside"},
                     "expand keeps every pixel; inside crops to the largest rectangle without fill.")}),
            .bind = bindRotate,
            .changesGrid = true};
}

Operation transformOperation() {
    return {
        .name = "transform",
        .title = "Transform",
        .category = "Geometry",
        .help = "Moves the image by an affine or perspective matrix.",
        .keywords = {"affine", "perspective", "homography", "warp", "translate", "shift", "shear", "deskew"},
        .parameters = withSamplingParameters(
            {{.name = "matrix",
              .type = ParameterType::numbers,
              .defaultValue = std::vector<double>{1, 0, 0, 0, 1, 0},
              .help = "6 or 9 numbers, row by row, that map an input pixel's (x, y, 1) to the output."},
             {.name = "inverse",
              .type = ParameterType::boolean,
              .defaultValue = false,
              .help = "The matrix maps the output to the input."},
             sideParameter("width", "The output's width; by default the input's."),
             sideParameter("height", "The output's height; by default the input's.")}),
        .bind = bindTransform,
        .changesGrid = true};
}

}  // namespace

std::vector<Operation> warpOperations() {
    return {rotateOperation(), transformOperation(), resizeOperation(), remapOperation(), profileOperation()};
}

}  // namespace reticle
