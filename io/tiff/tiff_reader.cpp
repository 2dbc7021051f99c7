#include <sys/mman.h>

#include "compute/base/arithmetic.hpp"
#include "compute/base/text.hpp"
#include "io/interleaving.hpp"
#include "io/parallel.hpp"
#include "io/tiff/chunk_decoder.hpp"
#include "io/tiff/contents.hpp"
#include "io/tiff/imagej_description.hpp"
#include "io/tiff/tiff_file.hpp"
#include "io/tiff/unpacking.hpp"

namespace reticle::tiff {
namespace {

/// What makes another thread worth starting, and waiting for on a busy machine.
constexpr std::size_t decodedBytesPerThread = 512 << 10;
constexpr std::size_t copiedBytesPerThread = 16 << 20;

/// Fresh memory costs a fault for each page, and with small pages those take longer than the reading.
void preferHugePages([[maybe_unused]] const HostView& view) {
#ifdef MADV_HUGEPAGE
    void* start = view.data;
    std::size_t bytes = view.region.sampleCount() * bytesPerSample(view.type);
    constexpr std::size_t hugePageBytes = 2 << 20;
    if (std::align(hugePageBytes, hugePageBytes, start, bytes) != nullptr) {
        madvise(start, roundDown(bytes, hugePageBytes), MADV_HUGEPAGE);
    }
#endif
}

/// A chunk, and the part of a request that it holds.
struct Task {
    ChunkPlace place;
    /// The image's channel that the chunk's first sample belongs to.
    int firstChannel;
    Region part;
};

class TiffSource final : public ImageSource {
public:
    TiffSource(std::unique_ptr<SharedFile> file, Contents contents)
        : ImageSource(contents.info),
          file_(std::move(file)),
          contents_(std::move(contents)),
          decoder_(*file_) {}

    void read(const HostView& destination) const override {
        const Region& wanted = destination.region;
        const Region stacks = wanted.with(&Region::channels, {});
        const int samples = contents_.pages.front().samples;
        preferHugePages(destination);
        std::vector<Task> tasks;
        for (std::int64_t stack = 0; stack < stacks.planeCount(); ++stack) {
            PlaneIndex plane = stacks.plane(stack);
            for (plane.channel = roundDown(wanted.channels.begin, samples);
                 plane.channel < wanted.channels.end; plane.channel += samples) {
                addTasks(tasks, plane, wanted);
            }
        }
        const std::size_t bytesPerThread =
            contents_.pages.front().rawOffset ? copiedBytesPerThread : decodedBytesPerThread;
        const std::size_t threads =
            1 + wanted.sampleCount() * bytesPerSample(destination.type) / bytesPerThread;
        forEachInParallel(tasks.size(), threads,
                          [&](std::size_t i) { run(tasks[i], destination.view(tasks[i].part)); });
    }

private:
    /// For the page whose first sample is `plane`.
    void addTasks(std::vector<Task>& tasks, PlaneIndex plane, const Region& wanted) const {
        const Shape& shape = info().shape;
        const std::int64_t position =
            (std::int64_t{plane.frame} * shape.slices + plane.slice) * shape.channels + plane.channel;
        const std::size_t index = contents_.pageOrder[position / contents_.pages.front().samples];
        const Page& page = contents_.pages[index];
        const int together = page.isPlanar ? 1 : page.samples;
        for (int sample = 0; sample < page.samples; sample += together) {
            Region chunk = wanted.with(plane);
            chunk.channels = Interval{0, together}.shifted(plane.channel + sample);
            if (chunk.within(wanted).isEmpty()) continue;
            for (int y = roundDown(wanted.y.begin, page.chunkHeight); y < wanted.y.end;
                 y += page.chunkHeight) {
                for (int x = roundDown(wanted.x.begin, page.chunkWidth); x < wanted.x.end;
                     x += page.chunkWidth) {
                    chunk.x = {x, x + page.chunkWidth};
                    chunk.y = {y, y + page.chunkHeight};
                    tasks.push_back({{index, x, y, sample}, chunk.channels.begin, chunk.within(wanted)});
                }
            }
        }
    }

    void run(const Task& task, const HostView& to) const {
        const Page& page = contents_.pages[task.place.page];
        const Region& part = task.part;
        const std::size_t rowBytes = page.chunkRowBytes();
        if (!page.rawOffset) {
            const bool isWholeChunk =
                part.x.size() == std::min(page.chunkWidth, page.width - task.place.x) &&
                part.y.size() == std::min(page.chunkHeight, page.height - task.place.y) &&
                (page.isPlanar || part.channels.size() == page.samples);
            const ChunkDecoder::Bytes chunk = decoder_.decode(page, task.place, !isWholeChunk);
            return distribute(task, chunk.get() + (part.y.begin - task.place.y) * rowBytes, to);
        }
        const std::uint64_t offset =
            *page.rawOffset +
            (static_cast<std::uint64_t>(task.place.sample) * page.height + part.y.begin) * rowBytes;
        if (page.chunkSamples == 1 && !needsUnpacking(page)) return readInPlace(page, offset, to);

        const std::size_t bytes = rowBytes * part.y.size();
        const auto rows = std::make_unique_for_overwrite<std::byte[]>(bytes);
        file_->readRows(offset, bytes, 1, rows.get(), bytes);
        toHostOrder(page, rows.get(), bytes);
        distribute(task, rows.get(), to);
    }

    /// From the file straight into one plane of the destination. `offset` is that of the first row's start.
    void readInPlace(const Page& page, std::uint64_t offset, const HostView& to) const {
        const int sampleBytes = bytesPerSample(page.type);
        const std::size_t pitch = to.strides.row * sampleBytes;
        const int rows = to.region.y.size();
        const int rowsAtOnce = to.region.x.size() == page.width ? rows : 1;
        offset += static_cast<std::uint64_t>(to.region.x.begin) * sampleBytes;
        for (int y = 0; y < rows; y += rowsAtOnce) {
            file_->readRows(offset + y * page.chunkRowBytes(), to.rowBytes(), rowsAtOnce, to.data + y * pitch,
                            pitch);
        }
        for (int y = 0; y < rows; ++y) toHostOrder(page, to.data + y * pitch, to.rowBytes());
    }

    /// Copies the task's part out of decoded rows, of which `row` is the first that is wanted.
    void distribute(const Task& task, const std::byte* row, const HostView& to) const {
        const Page& page = contents_.pages[task.place.page];
        const Region& part = task.part;
        const int sampleBytes = bytesPerSample(page.type);
        const std::size_t pixelBytes = static_cast<std::size_t>(page.chunkSamples) * sampleBytes;
        std::vector<std::byte> unpacked(needsUnpacking(page) ? page.chunkWidth * pixelBytes : 0);
        for (int y = part.y.begin; y < part.y.end; ++y, row += page.chunkRowBytes()) {
            if (!unpacked.empty() && !unpackRow(page, row, unpacked.data())) {
                throw FileError(file_->path(), concat("page ", task.place.page + 1,
                                                      " has values of 2^63 or more, which no sample type "
                                                      "holds. Export it as 64-bit floats"));
            }
            const std::byte* first =
                (unpacked.empty() ? row : unpacked.data()) + (part.x.begin - task.place.x) * pixelBytes;
            deinterleaveRow(first + (part.channels.begin - task.firstChannel) * sampleBytes,
                            page.chunkSamples, to, y);
        }
    }

    std::unique_ptr<SharedFile> file_;
    Contents contents_;
    mutable ChunkDecoder decoder_;
};

}  // namespace

bool hasSignature(const QByteArray& start) {
    return start.startsWith("II*") || start.startsWith("II+") || start == QByteArrayView("MM\0*", 4) ||
           start == QByteArrayView("MM\0+", 4);
}

std::shared_ptr<ImageSource> open(const QString& path) {
    auto file = std::make_unique<SharedFile>(path);
    Contents contents = readContents(*file);
    return std::make_shared<TiffSource>(std::move(file), std::move(contents));
}

QByteArray readPipelineJson(const QString& path) {
    const SharedFile file(path);
    const auto description = ImageJDescription::parse(descriptionOf(Handle(file)));
    return description ? description->pipelineJson() : QByteArray();
}

}  // namespace reticle::tiff
