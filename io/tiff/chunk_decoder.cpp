#include "io/tiff/chunk_decoder.hpp"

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

bool decodeChunk(TIFF* tiff, const Page& page, const ChunkPlace& place, std::byte* to) {
    const bool isTiled = TIFFIsTiled(tiff) != 0;
    const int rows = isTiled ? page.chunkHeight : std::min(page.chunkHeight, page.height - place.y);
    if (page.needsRgbaInterface) return decodeAsRgba(tiff, page, place, rows, to);

    const auto size = static_cast<tmsize_t>(page.chunkRowBytes() * rows);
    if (isTiled)
        return TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, place.x, place.y, 0, place.sample), to,
                                   size) == size;
    return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, place.y, place.sample), to, size) == size;
}

}  // namespace

ChunkDecoder::Bytes ChunkDecoder::decode(const Page& page, const ChunkPlace& place, bool keep) {
    if (Bytes kept = findKept(place)) return kept;

    const std::size_t size = page.chunkRowBytes() * page.chunkHeight;
    const std::shared_ptr<std::byte[]> bytes = std::make_unique_for_overwrite<std::byte[]>(size);
    std::unique_ptr<Handle> handle = takeHandle();
    goToPage(*handle, page, place.page);
    handle->check(decodeChunk(handle->get(), page, place, bytes.get()), place.page);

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
