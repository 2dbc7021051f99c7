#pragma once

#include "compute/ops/objects/grid.hpp"

namespace reticle {

/// Which pixels make up pieces. NaN, and what a warp filled in, is background. The twin is in pack.cl.
enum class Chosen { equalValues, foreground, background };

/// Whether pixels that share only a corner or an edge touch.
enum class Touching { diagonally, bySides };

/// A piece's first pixel. The twin of Seed in seed.cl.
struct Seed {
    int x, y, plane;
    /// The sample, or 0 where that is no whole number from 1 to 2^32 − 1.
    std::uint32_t label;
    float sample;
};

/// A bit for each pixel of the foreground, in the layout of grid.cl.
Buffer packForeground(Device& device, const Grid& grid, const DeviceImage& image);

/// The connected components of whole planes or of a volume, held on the device as runs of pixels. They are
/// numbered from 0, through all the planes, in raster order of their first pixels.
class Pieces {
public:
    Pieces(Device& device, const DeviceImage& image, bool isVolume, Chosen chosen = Chosen::equalValues,
           Touching touching = Touching::diagonally);

    Device& device() const { return device_; }
    const DeviceImage& image() const { return image_; }
    const Grid& grid() const { return grid_; }

    /// Waits for the device.
    std::size_t count() const;

    /// A Seed for each piece.
    Buffer seeds() const;

    /// A byte for each piece: 0 if it reaches the edge of the image or of the valid area, otherwise 255.
    Buffer enclosed() const;

    /// Gives each piece its sample from `values`, and the other pixels `outside`.
    void paint(const DeviceImage& output, const Buffer& values, std::uint32_t outside = 0) const;

    /// Counts from 1 in each plane or volume.
    void paintNumbers(const DeviceImage& output) const { paint(output, {}); }

    /// For a kernel whose parameters start with PIECES.
    template <class... Values>
    void launch(const KernelSpec& spec, Extent items, const Values&... values) const {
        device_.launch(spec, items, grid_, inside_, starts_, runsBefore_, pieceOfRun_, values...);
    }

private:
    Device& device_;
    DeviceImage image_;
    Grid grid_;
    Buffer inside_;
    Buffer starts_;
    Buffer runsBefore_;
    /// A bit for each run that is the first of its piece.
    Buffer roots_;
    Buffer pieceOfRun_;
    Buffer count_;
};

}  // namespace reticle
