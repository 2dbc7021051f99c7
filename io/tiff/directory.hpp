#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace reticle::tiff {

/// The bytes of a little-endian TIFF directory. libtiff cannot write ours: ImageJ needs the planes to follow
/// each other without directories between them.
class Directory {
public:
    explicit Directory(bool isBigTiff) : offsetBytes_(isBigTiff ? 8 : 4) {}

    /// What the file starts with, if this directory follows at once.
    std::string header() const;

    void setShorts(int tag, const std::vector<std::uint64_t>& values);
    void setLong(int tag, std::uint64_t value);
    /// As wide as the file's offsets.
    void setOffsets(int tag, const std::vector<std::uint64_t>& values);
    void setFraction(int tag, double value);
    void setText(int tag, const std::string& text);

    /// With its values after it, for a place at `position`. `next` is the next directory's place, or 0.
    std::string encode(std::uint64_t position, std::uint64_t next) const;
    std::size_t size() const { return encode(0, 0).size(); }

private:
    struct Entry {
        int type;
        std::uint64_t count;
        std::string bytes;
    };

    int offsetBytes_;
    std::map<int, Entry> entries_;
};

}  // namespace reticle::tiff
