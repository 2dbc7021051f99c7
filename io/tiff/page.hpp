#pragma once

#include <optional>

#include "compute/image/image_info.hpp"
#include "io/tiff/tiff_handle.hpp"

namespace reticle::tiff {

/// One directory of a TIFF: what its image is, and how that is stored. A chunk is a strip or a tile.
struct Page {
    std::uint64_t directoryOffset = 0;

    int width = 0;
    int height = 0;
    int samples = 1;
    SampleType type = SampleType::u8;
    ChannelRoles roles;

    int bits = 8;
    int sampleFormat = SAMPLEFORMAT_UINT;
    int chunkWidth = 0;
    int chunkHeight = 0;
    /// The samples of a pixel within a chunk: 1 where each sample has chunks of its own.
    int chunkSamples = 1;
    bool isPlanar = false;
    /// Subsampled YCbCr, which only libtiff's RGBA interface turns into pixels.
    bool needsRgbaInterface = false;
    /// Otherwise the samples are packed from the highest bit down.
    bool hasByteOrder = false;
    bool isByteSwapped = false;
    bool isDeflated = false;
    int predictor = PREDICTOR_NONE;
    /// Where the rows lie, if they are uncompressed and in one run. Chunks are then bands of our choice.
    std::optional<std::uint64_t> rawOffset;

    /// Samples are differences from their left neighbours, at a depth for which libtiff cannot undo that.
    bool hasOddPredictor() const {
        return predictor == PREDICTOR_HORIZONTAL && bits != 8 && bits != 16 && bits != 32 && bits != 64;
    }

    ImageInfo info() const { return {{width, height, samples}, type, roles}; }
    std::size_t chunkRowBytes() const {
        return (static_cast<std::size_t>(chunkWidth) * chunkSamples * bits + 7) / 8;
    }
    /// Of a page with a rawOffset.
    std::uint64_t rawBytes() const { return chunkRowBytes() * height * (isPlanar ? samples : 1); }
};

/// Describes the handle's current directory, and refuses one whose data the file cannot hold.
Page readPage(Handle& handle, std::size_t index);

/// Moves the handle to a page, ready to decode it as readPage() described.
void goToPage(Handle& handle, const Page& page, std::size_t index);

}  // namespace reticle::tiff
