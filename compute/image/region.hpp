#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace reticle {

/// The whole numbers from `begin` up to, but without, `end`.
struct Interval {
    int begin = 0;
    int end = 1;

    static constexpr Interval at(int index) { return {index, index + 1}; }

    constexpr int size() const { return std::max(end - begin, 0); }
    constexpr bool contains(int index) const { return begin <= index && index < end; }
    constexpr bool contains(Interval other) const { return begin <= other.begin && other.end <= end; }
    constexpr Interval grown(int margin) const { return {begin - margin, end + margin}; }
    constexpr Interval shifted(int distance) const { return {begin + distance, end + distance}; }
    constexpr Interval within(Interval other) const {
        return {std::max(begin, other.begin), std::min(end, other.end)};
    }
    bool operator==(const Interval&) const = default;
};

/// Counts from 0; what users read and type counts from 1.
struct PlaneIndex {
    int channel = 0;
    int slice = 0;
    int frame = 0;

    bool operator==(const PlaneIndex&) const = default;
};

/// How far a filter reads from each pixel.
struct Halo {
    int x = 0;
    int y = 0;
    int z = 0;
};

/// A box in an image's five dimensions.
struct Region {
    Interval x, y, channels, slices, frames;

    using Axis = Interval Region::*;
    static constexpr std::array<Axis, 5> axes() {
        return {&Region::x, &Region::y, &Region::channels, &Region::slices, &Region::frames};
    }

    constexpr std::int64_t planeCount() const {
        return std::int64_t{channels.size()} * slices.size() * frames.size();
    }
    constexpr std::int64_t sampleCount() const { return planeCount() * x.size() * y.size(); }
    constexpr bool isEmpty() const { return sampleCount() == 0; }

    /// Planes are numbered as they are stored: channels vary fastest, then slices, then frames.
    constexpr PlaneIndex plane(std::int64_t index) const {
        return {channels.begin + static_cast<int>(index % channels.size()),
                slices.begin + static_cast<int>(index / channels.size() % slices.size()),
                frames.begin + static_cast<int>(index / channels.size() / slices.size())};
    }

    constexpr Region with(Axis axis, Interval interval) const {
        Region changed = *this;
        changed.*axis = interval;
        return changed;
    }
    constexpr Region with(PlaneIndex index) const {
        return {x, y, Interval::at(index.channel), Interval::at(index.slice), Interval::at(index.frame)};
    }
    constexpr Region grown(Halo halo) const {
        return {x.grown(halo.x), y.grown(halo.y), channels, slices.grown(halo.z), frames};
    }
    constexpr Region within(const Region& other) const {
        Region common = *this;
        for (const Axis axis : axes()) common.*axis = (this->*axis).within(other.*axis);
        return common;
    }
    constexpr bool contains(const Region& other) const { return other.within(*this) == other; }
    bool operator==(const Region&) const = default;
};

struct Shape {
    int width = 1;
    int height = 1;
    int channels = 1;
    int slices = 1;
    int frames = 1;

    constexpr Region region() const {
        return {{0, width}, {0, height}, {0, channels}, {0, slices}, {0, frames}};
    }
    bool operator==(const Shape&) const = default;
};

}  // namespace reticle
