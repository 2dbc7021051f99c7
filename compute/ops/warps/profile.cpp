#include "compute/base/error.hpp"
#include "compute/ops/warps/sampling.hpp"
#include "compute/ops/warps/warps.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

/// The twin of Point in profile.cl.
struct Point {
    std::int32_t x, y;
    std::int64_t pastX, pastY;
};

/// A stretch of the line, short enough for the box around it to be small.
struct Stretch {
    /// Those that fall on data.
    std::vector<Point> points;
    /// For each point, its place along the line.
    std::vector<int> places;
    Interval x{std::numeric_limits<int>::max(), 0};
    Interval y = x;
};

template <class Real>
std::vector<double> downloadReals(Device& device, const Buffer& buffer, std::size_t count) {
    const std::vector<Real> reals = device.download<Real>(buffer, count);
    return {reals.begin(), reals.end()};
}

int nearestPixel(double position) {
    return static_cast<int>(std::floor(position + 0.5));
}

double coordinate(const Arguments& arguments, std::string_view name, SpaceAxis axis, double byDefault) {
    return arguments.isAuto(name) ? byDefault : arguments.length(name, axis);
}

class Profile final : public Stage {
public:
    Profile(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front(), Role::passThrough),
          sampling_(arguments, info()),
          x0_(coordinate(arguments, "x0", SpaceAxis::x, 0)),
          y0_(coordinate(arguments, "y0", SpaceAxis::y, std::floor(info().shape.height / 2.0))),
          dx_(coordinate(arguments, "x1", SpaceAxis::x, info().shape.width - 1) - x0_),
          dy_(coordinate(arguments, "y1", SpaceAxis::y, y0_) - y0_),
          width_(std::max(static_cast<int>(std::lround(arguments.length("width"))), 1)),
          count_(static_cast<int>(std::ceil(std::hypot(dx_, dy_) - 1e-9)) + 1) {
        constexpr double mostValues = 1 << 26;
        if (count_ * std::max<double>(static_cast<double>(info().region().planeCount()), width_) >
            mostValues) {
            throw UsageError(
                concat("a line of ", count_, " points has more than ", mostValues,
                       " values over its width or the image's planes. Shorten it, or crop the stack"));
        }
        const std::array<std::pair<const char*, double>, 4> ends{
            {{"x0", x0_}, {"y0", y0_}, {"x1", x0_ + dx_}, {"y1", y0_ + dy_}}};
        for (const auto& [name, value] : ends) {
            if (arguments.isAuto(name)) reportAutoValue(name, value);
        }
    }

    Table table(LazyInputs inputs) override {
        const Shape& shape = info().shape;
        // For each channel, the places of all slices and frames.
        std::vector<std::vector<double>> values(
            shape.channels,
            std::vector<double>(static_cast<std::size_t>(count_) * shape.slices * shape.frames));
        std::vector<int> pointCounts(count_);
        constexpr int stretchLength = 1024;
        for (int first = 0; first < count_; first += stretchLength) {
            const Stretch stretch = stretchOf({first, std::min(first + stretchLength, count_)});
            if (!stretch.points.empty()) addUp(*inputs.front(), stretch, values);
            for (const int place : stretch.places) ++pointCounts[place];
        }
        Table table = placeColumns();
        for (int channel = 0; channel < shape.channels; ++channel) {
            for (std::size_t row = 0; row < values[channel].size(); ++row) {
                const int points = pointCounts[row % count_];
                values[channel][row] =
                    points > 0 ? values[channel][row] / points : valueWithoutData(row % count_);
            }
            table.columns.push_back(
                {shape.channels > 1 ? concat("value_c", channel + 1) : "value", std::move(values[channel])});
        }
        const std::string unit = info().calibration.isCalibrated() ? info().calibration.unit : "px";
        table.columns.push_back({"unit", std::vector<std::string>(table.rowCount(), unit)});
        return table;
    }

private:
    /// The part of `whole` up to a place. Multiplying first keeps whole numbers whole.
    double upTo(int place, double whole) const { return count_ > 1 ? whole * place / (count_ - 1) : 0; }

    /// What a warp filled in is missing, and only what lies outside the image takes the fill.
    double valueWithoutData(int place) const {
        const int x = nearestPixel(x0_ + upTo(place, dx_));
        const int y = nearestPixel(y0_ + upTo(place, dy_));
        const Region whole = info().region();
        const bool isFilledIn =
            whole.x.contains(x) && whole.y.contains(y) && !info().validArea.span(y, whole.x.end).contains(x);
        return isFilledIn ? std::numeric_limits<double>::quiet_NaN() : sampling_.fill;
    }

    Stretch stretchOf(Interval places) const {
        const double length = std::hypot(dx_, dy_);
        const double sideX = length > 0 ? -dy_ / length : 0;
        const double sideY = length > 0 ? dx_ / length : 1;
        const Region whole = info().region();
        Stretch stretch;
        for (int place = places.begin; place < places.end; ++place) {
            for (int across = 0; across < width_; ++across) {
                const double aside = across - (width_ - 1) / 2.0;
                const double x = x0_ + upTo(place, dx_) + aside * sideX;
                const double y = y0_ + upTo(place, dy_) + aside * sideY;
                const int column = nearestPixel(x);
                const int row = nearestPixel(y);
                if (!whole.y.contains(row) || !info().validArea.span(row, whole.x.end).contains(column))
                    continue;

                const auto past = [](double position) {
                    return std::llround(std::ldexp(position - std::floor(position), 62));
                };
                stretch.points.push_back(sampling_.interpolation == Interpolation::nearest
                                             ? Point{column, row}
                                             : Point{static_cast<int>(std::floor(x)),
                                                     static_cast<int>(std::floor(y)), past(x), past(y)});
                stretch.places.push_back(place);
                stretch.x = {std::min(stretch.x.begin, column), std::max(stretch.x.end, column + 1)};
                stretch.y = {std::min(stretch.y.begin, row), std::max(stretch.y.end, row + 1)};
            }
        }
        return stretch;
    }

    void addUp(const LazyImage& input, const Stretch& stretch, std::vector<std::vector<double>>& sums) const {
        Device& device = input.device();
        const KernelSpec spec = sampling_.kernel("ops/warps/profile.cl", "sample_points", {64}, info().type);
        const SampleType realType = realTypeFor(device, info().type);
        const Buffer points = device.upload(stretch.points);
        const int count = static_cast<int>(stretch.points.size());
        const Buffer sampled = device.allocate(stretch.points.size() * bytesPerSample(realType));

        const Region whole = info().region();
        for (std::int64_t index = 0; index < whole.planeCount(); ++index) {
            const PlaneIndex plane = whole.plane(index);
            const Region pixels = Region{stretch.x, stretch.y}.with(plane);
            const DeviceImage held =
                input.read(regionWithHalo(info(), pixels, sampling_.halo()).within(whole));
            device.launch(spec, {count}, sampling_.extended(device, held, pixels), points, count, sampled);
            const std::vector<double> values = realType == SampleType::f64
                                                   ? downloadReals<double>(device, sampled, count)
                                                   : downloadReals<float>(device, sampled, count);
            const std::int64_t firstRow = index / whole.channels.size() * count_;
            for (int i = 0; i < count; ++i) sums[plane.channel][firstRow + stretch.places[i]] += values[i];
            device.checkpoint();
        }
    }

    Table placeColumns() const {
        const Shape& shape = info().shape;
        const std::array<double, 3>& pixelSize = info().calibration.pixelSize;
        const double length = std::hypot(dx_ * pixelSize[0], dy_ * pixelSize[1]);
        std::vector<std::int64_t> slices;
        std::vector<std::int64_t> frames;
        std::vector<double> distances;
        std::vector<double> xs;
        std::vector<double> ys;
        for (int stack = 0; stack < shape.slices * shape.frames; ++stack) {
            for (int place = 0; place < count_; ++place) {
                slices.push_back(stack % shape.slices + 1);
                frames.push_back(stack / shape.slices + 1);
                distances.push_back(upTo(place, length));
                xs.push_back((x0_ + upTo(place, dx_)) * pixelSize[0]);
                ys.push_back((y0_ + upTo(place, dy_)) * pixelSize[1]);
            }
        }
        Table table;
        if (shape.frames > 1) table.columns.push_back({"frame", std::move(frames)});
        if (shape.slices > 1) table.columns.push_back({"slice", std::move(slices)});
        table.columns.push_back({"distance", std::move(distances)});
        table.columns.push_back({"x", std::move(xs)});
        table.columns.push_back({"y", std::move(ys)});
        return table;
    }

    Sampling sampling_;
    double x0_;
    double y0_;
    double dx_;
    double dy_;
    int width_;
    /// The places along the line: both ends, and enough between them to lie at most a pixel apart.
    int count_;
};

Parameter endParameter(std::string name, std::string help) {
    return {.name = std::move(name),
            .type = ParameterType::length,
            .defaultValue = Auto{},
            .help = std::move(help),
            .range = {-longestWarpSide, longestWarpSide},
            .slider = {0, 2048}};
}

}  // namespace

Operation profileOperation() {
    return {.name = "profile",
            .title = "Line profile",
            .category = "Measure",
            .help =
                "Lists the values along a line, from end to end and at most a pixel apart. The image is "
                "unchanged.",
            .keywords = {"plot profile", "line scan", "intensity profile", "cross-section", "transect"},
            .parameters = withSamplingParameters(
                {endParameter("x0", "The column where the line starts; by default the first."),
                 endParameter("y0", "The row where it starts; by default the middle one."),
                 endParameter("x1", "The column where it ends; by default the last."),
                 endParameter("y1", "The row where it ends; by default the one where it starts."),
                 {.name = "width",
                  .type = ParameterType::length,
                  .defaultValue = 1.0,
                  .help = "Values are averaged across a band this wide, as far as it lies on data.",
                  .range = {0, 2000},
                  .slider = {1, 100}}}),
            .bind = bindStage<Profile>,
            .makesTable = true};
}

}  // namespace reticle
