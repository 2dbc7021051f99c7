#pragma once

#include "tests/support/reference.hpp"

namespace reticle::test {

inline bool isValidAt(const HostImage& image, int x, int y) {
    return image.info().validArea.span(y, image.info().shape.width).contains(x);
}

/// The sample of an operand whose single channel, slice or frame serves all.
inline Exact broadcastSample(const HostImage& operand, int x, int y, PlaneIndex plane) {
    const Shape& shape = operand.info().shape;
    return sampleAt(operand, x, y,
                    {plane.channel % shape.channels, plane.slice % shape.slices, plane.frame % shape.frames});
}

/// Visits the region's samples but for NaN, what a warp filled in, and those where `within` is zero.
template <class Visitor>
void forEachSelected(const HostImage& image, const Region& region, const HostImage* within,
                     const Visitor& visit) {
    for (std::int64_t index = 0; index < region.planeCount(); ++index) {
        const PlaneIndex plane = region.plane(index);
        for (int y = region.y.begin; y < region.y.end; ++y) {
            const Interval columns =
                image.info().validArea.span(y, image.info().shape.width).within(region.x);
            for (int x = columns.begin; x < columns.end; ++x) {
                const Exact sample = sampleAt(image, x, y, plane);
                const bool isInside =
                    within == nullptr || std::abs(broadcastSample(*within, x, y, plane)) > 0;
                if (isInside && !std::isnan(sample)) visit(sample);
            }
        }
    }
}

/// The least and greatest of those; the least is the greater if there are none.
inline Range selectedRange(const HostImage& image, const Region& region) {
    Range range{INFINITY, -INFINITY};
    forEachSelected(image, region, nullptr, [&](double sample) {
        range = {std::min(range.min, sample), std::max(range.max, sample)};
    });
    return range;
}

/// As numpy.linspace() computes them.
inline std::vector<double> equalEdges(double first, double last, int bins) {
    std::vector<double> edges(bins + 1, last);
    const double step = (last - first) / bins;
    for (int i = 0; i < bins; ++i) {
        const volatile double distance = i * step;
        edges[i] = distance + first;
    }
    return edges;
}

/// As numpy.histogram() counts, but only up to `highest`.
inline std::vector<std::int64_t> countsBetween(const HostImage& image, const Region& region,
                                               std::vector<double> edges, double highest) {
    edges.back() = highest;
    if (image.info().type == SampleType::f32) {
        for (double& edge : edges) edge = static_cast<float>(edge);
    }
    const int last = static_cast<int>(edges.size()) - 2;
    std::vector<std::int64_t> counts(last + 1);
    forEachSelected(image, region, nullptr, [&](double sample) {
        if (sample < edges.front() || sample > edges.back()) return;
        // The guess only shortens the search.
        const double guess = (sample - edges.front()) / (edges.back() - edges.front()) * last;
        int bin = guess > 0 ? static_cast<int>(guess) : 0;
        while (sample < edges[bin]) --bin;
        while (bin < last && sample >= edges[bin + 1]) ++bin;
        ++counts[bin];
    });
    return counts;
}

/// A table with a block of rows for each data channel, or for each of its planes.
/// `rowsOf` gives a block's own columns.
inline Table tableOfParts(const ImageInfo& info, bool perPlane,
                          const std::function<Table(const Region&)>& rowsOf) {
    Table table;
    for (int channel = 0; channel < info.dataChannels().end; ++channel) {
        const Region whole = info.region().with(&Region::channels, Interval::at(channel));
        for (int index = 0; index < (perPlane ? whole.planeCount() : 1); ++index) {
            const PlaneIndex plane = whole.plane(index);
            Table block = rowsOf(perPlane ? whole.with(plane) : whole);
            const auto prepend = [&](const char* name, int number) {
                block.columns.insert(block.columns.begin(),
                                     {name, std::vector<std::int64_t>(block.rowCount(), number + 1)});
            };
            if (perPlane && info.shape.frames > 1) prepend("frame", plane.frame);
            if (perPlane && info.shape.slices > 1) prepend("slice", plane.slice);
            prepend("channel", channel);
            if (table.columns.empty()) {
                table = block;
                continue;
            }
            for (std::size_t column = 0; column < table.columns.size(); ++column) {
                const auto append = [&]<class Values>(Values& values) {
                    std::ranges::copy(std::get<Values>(block.columns[column].values),
                                      std::back_inserter(values));
                };
                std::visit(append, table.columns[column].values);
            }
        }
    }
    return table;
}

/// A picture whose corners are what a turn by about 16° filled in.
inline ImageInfo turnedImage(Shape shape, SampleType type) {
    const double x = (shape.width - 1) / 2.0;
    const double y = (shape.height - 1) / 2.0;
    const Matrix3 turn{0.96, 0.28, x - 0.96 * x - 0.28 * y, -0.28, 0.96, y + 0.28 * x - 0.96 * y, 0, 0, 1};
    return {.shape = shape, .type = type, .validArea = ValidArea().warped(turn, shape, shape, 0)};
}

}  // namespace reticle::test
