#pragma once

#include <map>

#include "tests/support/reference.hpp"

namespace reticle::test {

struct Voxel {
    int x, y, z;

    Voxel operator+(Voxel other) const { return {x + other.x, y + other.y, z + other.z}; }
    bool operator==(const Voxel&) const = default;
};

/// One plane or volume of a mask or of labels. NaN and what a warp filled in read as 0.
class Block {
public:
    Block(ImagePtr image, PlaneIndex first, int depth);

    int size() const { return width * height * depth; }
    bool contains(Voxel v) const {
        return v.x >= 0 && v.x < width && v.y >= 0 && v.y < height && v.z >= 0 && v.z < depth;
    }
    bool isValid(Voxel v) const { return contains(v) && spans_[v.y].contains(v.x); }
    int index(Voxel v) const { return (v.z * height + v.y) * width + v.x; }
    Voxel voxel(int index) const { return {index % width, index / width % height, index / width / height}; }
    PlaneIndex plane(Voxel v) const { return {first.channel, first.slice + v.z, first.frame}; }

    /// All that a mask holds is 0 or 1.
    Exact value(Voxel v) const;

    /// In raster order.
    std::vector<Voxel> neighbours(bool diagonally) const;

    /// Flood fills the voxels of equal, non-zero key, and numbers them from 1.
    std::vector<double> components(const std::function<Exact(Voxel)>& key, bool diagonally) const;

    /// Searches outwards from the voxel. In pixel widths.
    Exact distanceFromBackground(Voxel v) const;

    ImagePtr image;
    PlaneIndex first;
    int width, height, depth;

private:
    std::vector<Interval> spans_;
};

/// In the order of a table's rows.
std::vector<Block> blocksOf(const Arguments& arguments, const ImagePtr& image);

/// An image of the values that `valuesOf` gives for each block's voxels.
Expectation expectBlocks(const std::vector<Block>& blocks, SampleType type,
                         const std::function<std::vector<double>(const Block&)>& valuesOf);

/// Each step on masks and labels of several shapes, types and calibrations, and after a rotation.
Cases objectCases(const std::vector<std::string>& flatSteps, const std::vector<std::string>& volumeSteps);

}  // namespace reticle::test
