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

/// The region's samples without NaN, what a warp filled in, and those where `within` is zero.
inline std::vector<Exact> selectedSamples(const HostImage& image, const Region& region,
                                          const HostImage* within = nullptr) {
    std::vector<Exact> samples;
    for (const auto& [x, y, plane] : positionsIn(region)) {
        const Exact sample = sampleAt(image, x, y, plane);
        const bool isInside = within == nullptr || std::abs(broadcastSample(*within, x, y, plane)) > 0;
        if (isInside && isValidAt(image, x, y) && !std::isnan(sample)) samples.push_back(sample);
    }
    return samples;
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
