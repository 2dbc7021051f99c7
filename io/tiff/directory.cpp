#include "io/tiff/directory.hpp"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace reticle::tiff {
namespace {

std::string littleEndian(const std::vector<std::uint64_t>& values, int bytesEach) {
    std::string bytes;
    for (const std::uint64_t value : values) {
        for (int i = 0; i < bytesEach; ++i) bytes += static_cast<char>(value >> (8 * i));
    }
    return bytes;
}

/// The numerator and denominator, by continued fractions.
std::vector<std::uint64_t> nearestFraction(double value) {
    // ImageJ reads the two as signed numbers.
    constexpr double limit = 0x7fffffff;
    value = std::clamp(value, 1 / limit, limit);
    std::array<double, 2> earlier{0, 1};
    std::array<double, 2> best{1, 0};
    for (double rest = value; std::abs(best[0] - value * best[1]) > 1e-14 * best[0];) {
        const double whole = std::floor(rest);
        const std::array next{whole * best[0] + earlier[0], whole * best[1] + earlier[1]};
        if (!std::isfinite(whole) || std::max(next[0], next[1]) > limit) break;
        earlier = best;
        best = next;
        rest = 1 / (rest - whole);
    }
    return {static_cast<std::uint64_t>(best[0]), static_cast<std::uint64_t>(best[1])};
}

}  // namespace

std::string Directory::header() const {
    if (offsetBytes_ == 4)
        return littleEndian({TIFF_LITTLEENDIAN, TIFF_VERSION_CLASSIC}, 2) + littleEndian({8}, 4);
    return littleEndian({TIFF_LITTLEENDIAN, TIFF_VERSION_BIG, 8, 0}, 2) + littleEndian({16}, 8);
}

void Directory::setShorts(int tag, const std::vector<std::uint64_t>& values) {
    entries_[tag] = {TIFF_SHORT, values.size(), littleEndian(values, 2)};
}

void Directory::setLong(int tag, std::uint64_t value) {
    entries_[tag] = {TIFF_LONG, 1, littleEndian({value}, 4)};
}

void Directory::setOffsets(int tag, const std::vector<std::uint64_t>& values) {
    entries_[tag] = {offsetBytes_ == 4 ? TIFF_LONG : TIFF_LONG8, values.size(),
                     littleEndian(values, offsetBytes_)};
}

void Directory::setFraction(int tag, double value) {
    entries_[tag] = {TIFF_RATIONAL, 1, littleEndian(nearestFraction(value), 4)};
}

void Directory::setText(int tag, const std::string& text) {
    entries_[tag] = {TIFF_ASCII, text.size() + 1, text + '\0'};
}

std::string Directory::encode(std::uint64_t position, std::uint64_t next) const {
    std::string table = littleEndian({entries_.size()}, offsetBytes_ == 4 ? 2 : 8);
    const std::uint64_t valuesStart =
        position + table.size() + entries_.size() * (4 + 2 * offsetBytes_) + offsetBytes_;
    std::string values;
    for (const auto& [tag, entry] : entries_) {
        table += littleEndian({static_cast<std::uint64_t>(tag), static_cast<std::uint64_t>(entry.type)}, 2);
        table += littleEndian({entry.count}, offsetBytes_);
        if (std::ssize(entry.bytes) <= offsetBytes_) {
            table += entry.bytes + std::string(offsetBytes_ - entry.bytes.size(), '\0');
        } else {
            table += littleEndian({valuesStart + values.size()}, offsetBytes_);
            values += entry.bytes + std::string(entry.bytes.size() % 2, '\0');
        }
    }
    return table + littleEndian({next}, offsetBytes_) + values;
}

}  // namespace reticle::tiff
