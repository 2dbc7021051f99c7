#include "tests/support/comparison.hpp"

#include "compute/base/text.hpp"

namespace reticle::test {
namespace {

constexpr Exact floatTolerance = 1e-5;

bool agree(Exact actual, Exact expected, Exact allowed) {
    return std::isnan(expected) ? std::isnan(actual)
                                : actual == expected || std::abs(actual - expected) <= allowed;
}

template <class Values>
Exact largestFiniteMagnitude(const Values& values) {
    Exact largest = 0;
    for (const std::optional<Exact> value : values) {
        if (value && std::isfinite(*value)) largest = std::max(largest, std::abs(*value));
    }
    return largest;
}

Exact inType(Exact value, SampleType type) {
    return visitSampleType(type, [&]<class T>(T) -> Exact {
        using Limits = std::numeric_limits<T>;
        if (!Limits::is_integer) return static_cast<T>(value);
        return std::clamp<Exact>(std::nearbyint(value), Limits::lowest(), Limits::max());
    });
}

std::string describe(const Shape& shape, SampleType type) {
    return concat(shape.width, 'x', shape.height, 'x', shape.channels, 'x', shape.slices, 'x', shape.frames,
                  ' ', nameOf(type));
}

}  // namespace

Expectation expectEqualTo(const ImagePtr& image, Tolerance tolerance) {
    return {image->info().shape, image->info().type, tolerance,
            [image](int x, int y, PlaneIndex plane) { return sampleAt(*image, x, y, plane); }};
}

std::vector<Position> positionsIn(const Region& region) {
    std::vector<Position> positions;
    for (std::int64_t plane = 0; plane < region.planeCount(); ++plane) {
        for (int y = region.y.begin; y < region.y.end; ++y) {
            for (int x = region.x.begin; x < region.x.end; ++x)
                positions.push_back({x, y, region.plane(plane)});
        }
    }
    return positions;
}

std::string differenceAt(const std::vector<Position>& positions, const HostImage& actual,
                         const Expectation& expected) {
    const ImageInfo& info = actual.info();
    if (info.shape != expected.shape || info.type != expected.type) {
        return concat("the image is ", describe(info.shape, info.type), ", not ",
                      describe(expected.shape, expected.type));
    }
    std::vector<std::optional<Exact>> values(positions.size());
    std::ranges::transform(positions, values.begin(),
                           [&](const Position& p) { return expected.at(p.x, p.y, p.plane); });

    Exact allowed = 0;
    if (expected.tolerance == Tolerance::rounding) {
        allowed = isFloat(info.type) ? floatTolerance * largestFiniteMagnitude(values) : 1;
    }
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const auto& [x, y, plane] = positions[i];
        const Exact sample = sampleAt(actual, x, y, plane);
        if (values[i] && !agree(sample, inType(*values[i], info.type), allowed)) {
            return concat("at x=", x, " y=", y, " c=", plane.channel, " z=", plane.slice, " t=", plane.frame,
                          " is ", sample, ", not ", *values[i]);
        }
    }
    return {};
}

std::string difference(const HostImage& actual, const Expectation& expected) {
    return differenceAt(positionsIn(actual.info().region()), actual, expected);
}

std::string difference(const Table& actual, const Table& expected, Tolerance tolerance) {
    if (actual.columns.size() != expected.columns.size() || actual.rowCount() != expected.rowCount()) {
        return concat("the table has ", actual.columns.size(), " columns and ", actual.rowCount(),
                      " rows, not ", expected.columns.size(), " and ", expected.rowCount());
    }
    for (std::size_t index = 0; index < actual.columns.size(); ++index) {
        const Column& column = actual.columns[index];
        const Column& wanted = expected.columns[index];
        if (column.name != wanted.name || column.values.index() != wanted.values.index()) {
            return concat("column ", index + 1, " is not ", wanted.name, " of the expected type");
        }
        const auto compare = [&]<class T>(const std::vector<T>& values) -> std::string {
            const auto& others = std::get<std::vector<T>>(wanted.values);
            Exact allowed = 0;
            if constexpr (std::is_same_v<T, double>) {
                allowed =
                    (tolerance == Tolerance::exact ? 1e-12 : floatTolerance) * largestFiniteMagnitude(others);
            }
            for (std::size_t row = 0; row < values.size(); ++row) {
                bool isSame = values[row] == others[row];
                if constexpr (std::is_same_v<T, double>) isSame = agree(values[row], others[row], allowed);
                if (!isSame)
                    return concat(column.name, " in row ", row + 1, " is ", values[row], ", not ",
                                  others[row]);
            }
            return {};
        };
        if (std::string found = std::visit(compare, column.values); !found.empty()) return found;
    }
    return {};
}

}  // namespace reticle::test
