#include "io/tiff/chunk_decoder.hpp"

#include <libdeflate.h>

#include "compute/base/text.hpp"
#include "io/tiff/unpacking.hpp"

namespace reticle::tiff {
namespace {

constexpr std::size_t maxKeptBytes = 128 << 20;
constexpr std::size_t maxKeptChunks = 1024;

bool decodeAsRgba(TIFF* tiff, const Page& page, const ChunkPlace& place, int rows, std::byte* to) {
    auto* pixels = reinterpret_cast<std::uint32_t*>(to);
    const int succeeded = TIFFIsTiled(tiff) != 0 ? TIFFReadRGBATileExt(tiff, place.x, place.y, pixels, 1)
                                                 : TIFFReadRGBAStripExt(tiff, place.y, pixels, 1);
    // This interface puts the last row first.
    const std::size_t width = page.chunkWidth;
    for (int y = 0; succeeded != 0 && y < rows / 2; ++y) {
        std::swap_ranges(pixels + y * width, pixels + (y + 1) * width, pixels + (rows - 1 - y) * width);
    }
    return succeeded != 0;
}

/// libtiff takes damaged data for sound if it inflates to too much, without looking at its checksum.
void inflate(const Handle& handle, const Page& page, std::uint32_t chunk, std::size_t index, int rows,
             std::byte* to) {
    const std::size_t storedBytes = TIFFGetStrileByteCount(handle.get(), chunk);
    const auto stored = std::make_unique_for_overwrite<std::byte[]>(storedBytes);
    handle.file().readRows(TIFFGetStrileOffset(handle.get(), chunk), storedBytes, 1, stored.get(),
                           storedBytes);

    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    // Some programs fill up the last strip.
    const std::size_t rowBytes = page.chunkRowBytes();
    std::size_t inflated = 0;
    if (libdeflate_zlib_decompress(decompressor.get(), stored.get(), storedBytes, to,
                                   rowBytes * page.chunkHeight, &inflated) != LIBDEFLATE_SUCCESS ||
        inflated < rowBytes * rows) {
        handle.file().failAsDamaged(concat("page ", index + 1, " has compressed data that fails its check"));
    }
    for (int y = 0; y < rows; ++y) restoreRow(page, to + y * rowBytes);
}

void decodeChunk(Handle& handle, const Page& page, const ChunkPlace& place, std::byte* to) {
    TIFF* const tiff = handle.get();
    const bool isTiled = TIFFIsTiled(tiff) != 0;
    const int rows = isTiled ? page.chunkHeight : std::min(page.chunkHeight, page.height - place.y);
    if (page.needsRgbaInterface) return handle.check(decodeAsRgba(tiff, page, place, rows, to), place.page);

    const std::uint32_t chunk = isTiled ? TIFFComputeTile(tiff, place.x, place.y, 0, place.sample)
                                        : TIFFComputeStrip(tiff, place.y, place.sample);
    if (page.isDeflated && handle.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB) {
        return inflate(handle, page, chunk, place.page, rows, to);
    }
    const auto size = static_cast<tmsize_t>(page.chunkRowBytes() * rows);
    handle.check((isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, chunk, to, size) == size,
                 place.page);
}

}  // namespace

ChunkDecoder::Bytes ChunkDecoder::decode(const Page& page, const ChunkPlace& place, bool keep) {
    if (Bytes kept = findKept(place)) return kept;

    const std::size_t size = page.chunkRowBytes() * page.chunkHeight;
    const std::shared_ptr<std::byte[]> bytes = std::make_unique_for_overwrite<std::byte[]>(size);
    std::unique_ptr<Handle> handle = takeHandle();
    goToPage(*handle, page, place.page);
    decodeChunk(*handle, page, place, bytes.get());

    const std::scoped_lock lock(mutex_);
    idleHandles_.push_back(std::move(handle));
    if (keep) addKept({place, bytes, size});
    return bytes;
}

ChunkDecoder::Bytes ChunkDecoder::findKept(const ChunkPlace& place) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(kept_, place, &KeptChunk::place);
    return found != kept_.end() ? found->bytes : nullptr;
}

void ChunkDecoder::addKept(KeptChunk chunk) {
    keptBytes_ += chunk.size;
    kept_.push_front(std::move(chunk));
    while (kept_.size() > 1 && (keptBytes_ > maxKeptBytes || kept_.size() > maxKeptChunks)) {
        keptBytes_ -= kept_.back().size;
        kept_.pop_back();
    }
}

std::unique_ptr<Handle> ChunkDecoder::takeHandle() {
    const std::scoped_lock lock(mutex_);
    if (idleHandles_.empty()) return std::make_unique<Handle>(file_);
    std::unique_ptr<Handle> handle = std::move(idleHandles_.back());
    idleHandles_.pop_back();
    return handle;
}

}  // namespace reticle::tiff
