#pragma once

#include <list>
#include <mutex>
#include <vector>

#include "io/tiff/page.hpp"

namespace reticle::tiff {

struct ChunkPlace {
    std::size_t page = 0;
    /// The chunk's first pixel.
    int x = 0;
    int y = 0;
    /// 0 unless the page is planar.
    int sample = 0;

    bool operator==(const ChunkPlace&) const = default;
};

/// Decodes strips and tiles, for many threads at once.
class ChunkDecoder {
public:
    using Bytes = std::shared_ptr<const std::byte[]>;

    explicit ChunkDecoder(const SharedFile& file) : file_(file) {}

    /// Rows of page.chunkRowBytes(). `keep` says that another part of the chunk may be asked for soon.
    Bytes decode(const Page& page, const ChunkPlace& place, bool keep);

private:
    struct KeptChunk {
        ChunkPlace place;
        Bytes bytes;
        std::size_t size;
    };

    Bytes findKept(const ChunkPlace& place);
    void addKept(KeptChunk chunk);
    std::unique_ptr<Handle> takeHandle();

    const SharedFile& file_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Handle>> idleHandles_;
    /// The newest first.
    std::list<KeptChunk> kept_;
    std::size_t keptBytes_ = 0;
};

}  // namespace reticle::tiff
