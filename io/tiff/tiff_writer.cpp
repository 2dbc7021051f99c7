#include <libdeflate.h>
#include <tiff.h>

#include <mutex>
#include <span>

#include "compute/base/arithmetic.hpp"
#include "compute/image/host_image.hpp"
#include "compute/image/tiling.hpp"
#include "io/interleaving.hpp"
#include "io/output_file.hpp"
#include "io/parallel.hpp"
#include "io/tiff/directory.hpp"
#include "io/tiff/imagej_description.hpp"
#include "io/tiff/tiff_file.hpp"

namespace reticle::tiff {
namespace {

constexpr std::size_t bandBytes = 512 << 10;
constexpr std::size_t bandsAtOnce = 32;
/// Higher levels gain a few percent for several times the time. There is no predictor, as ImageJ ignores
/// that of a deflated file and shows the differences.
constexpr int deflateLevel = 1;

bool isImageJType(SampleType type) {
    return bytesPerSample(type) <= 2 || type == SampleType::f32;
}

/// RGB is interleaved, unless ImageJ could open the image only with a page for each channel.
int samplesPerPage(const ImageInfo& info) {
    if (!info.roles.rgb || info.dataChannels().size() != 3) return 1;
    const bool isOnePlane = info.shape.slices == 1 && info.shape.frames == 1;
    const bool suitsImageJ = info.type == SampleType::u8 || (info.type == SampleType::u16 && isOnePlane);
    return suitsImageJ || !isImageJType(info.type) ? info.shape.channels : 1;
}

int greyPhotometric(const ImageInfo& info) {
    if (info.hasPalette()) return PHOTOMETRIC_PALETTE;
    return info.showsZeroAsWhite() ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
}

/// All the reds, then the greens and the blues, in 16 bits.
std::vector<std::uint64_t> colorMapOf(const std::vector<std::uint32_t>& palette) {
    std::vector<std::uint64_t> levels;
    for (const int shift : {16, 8, 0}) {
        for (const std::uint32_t color : palette) levels.push_back((color >> shift & 255) * 257);
    }
    return levels;
}

std::vector<std::byte> deflated(std::span<const std::byte> bytes) {
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(deflateLevel), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    std::vector<std::byte> packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()));
    packed.resize(
        libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
    return packed;
}

/// Writes the first directory, then all the planes, then the other directories, as ImageJ does.
class Writer {
public:
    Writer(OutputFile& file, const ImageInfo& info, const WriteOptions& options)
        : file_(file),
          info_(info),
          options_(options),
          samples_(samplesPerPage(info)),
          rowBytes_(static_cast<std::size_t>(info.shape.width) * samples_ * bytesPerSample(info.type)),
          bandRows_(static_cast<int>(std::clamp<std::size_t>(bandBytes / rowBytes_, 1, info.shape.height))),
          stripsPerPage_(options.compress ? divideUp(info.shape.height, bandRows_) : 1),
          directoryCount_(info.region().planeCount() / samples_),
          strips_(stripsPerPage_) {
        const auto pageBytes = static_cast<double>(rowBytes_) * info.shape.height;
        const auto directoryBytes = static_cast<double>(directory(0).size());
        // Deflate can make noise a little larger.
        const double bytesPerPage = directoryBytes + pageBytes * (options.compress ? 1.01 : 1);
        if (bytesPerPage * static_cast<double>(directoryCount_) + 128 > options.maxClassicBytes) {
            isBigTiff_ =
                options.compress || !isImageJType(info.type) || bytesPerPage + 128 > options.maxClassicBytes;
            if (!isBigTiff_) directoryCount_ = 1;
        }
    }

    void write(const ImageSource& image) {
        const Directory placeholder = directory(0);
        const std::size_t firstPosition = placeholder.header().size();
        file_.write(placeholder.header());
        file_.write(std::string(roundUp(firstPosition + placeholder.size(), 64) - firstPosition, '\0'));
        strips_.clear();
        if (!options_.compress) {
            const std::uint64_t pageBytes = rowBytes_ * info_.shape.height;
            file_.reserve(file_.position() + info_.region().sampleCount() * bytesPerSample(info_.type));
            for (std::size_t page = 0; page < directoryCount_; ++page)
                strips_.push_back({file_.position() + page * pageBytes, pageBytes});
        }
        writePlanes(image);

        file_.write(std::string(file_.position() % 2, '\0'));
        const std::uint64_t second = directoryCount_ > 1 ? file_.position() : 0;
        for (std::size_t page = 1; page < directoryCount_; ++page) {
            const Directory later = directory(page);
            const std::uint64_t position = file_.position();
            file_.write(later.encode(position, page + 1 < directoryCount_ ? position + later.size() : 0));
        }
        file_.seek(static_cast<qint64>(firstPosition));
        file_.write(directory(0).encode(firstPosition, second));
    }

private:
    struct Strip {
        std::uint64_t offset = 0;
        std::uint64_t bytes = 0;
    };

    void writePlanes(const ImageSource& image) {
        if (const auto* inMemory = dynamic_cast<const HostImage*>(&image))
            return writePiece(inMemory->view());

        const auto bytesOf = [&](const Region& piece) {
            return static_cast<std::size_t>(piece.sampleCount()) * bytesPerSample(info_.type);
        };
        std::unique_ptr<std::byte[]> buffer;
        std::size_t capacity = 0;
        forEachPiece(
            info_.region(), {info_.shape.width, bandRows_, samples_ > 1},
            [&](const Region& piece) { return bytesOf(piece) <= options_.pieceBytes; },
            [&](const Region& piece) {
                if (bytesOf(piece) > capacity) {
                    capacity = bytesOf(piece);
                    buffer = std::make_unique_for_overwrite<std::byte[]>(capacity);
                }
                const HostView view = HostView::compact(buffer.get(), info_.type, piece);
                image.read(view);
                writePiece(view);
            });
    }

    /// `piece` is compact, and has whole rows.
    void writePiece(const HostView& piece) {
        if (options_.compress) return writeDeflated(piece);
        if (samples_ > 1) return writeInterleaved(piece);
        file_.write(piece.data, piece.region.sampleCount() * bytesPerSample(info_.type));
    }

    /// One thread interleaves while another writes.
    void writeInterleaved(const HostView& piece) {
        const std::vector<HostView> bands = bandsOf(piece);
        std::vector<qint64> starts{file_.position()};
        for (const HostView& band : bands)
            starts.push_back(starts.back() + static_cast<qint64>(bytesIn(band)));
        std::mutex mutex;
        forEachInParallel(bands.size(), 2, [&](std::size_t i) {
            const auto pixels = pixelsOf(bands[i]);
            const std::scoped_lock lock(mutex);
            file_.seek(starts[i]);
            file_.write(pixels.get(), bytesIn(bands[i]));
        });
        file_.seek(starts.back());
    }

    void writeDeflated(const HostView& piece) {
        const std::vector<HostView> bands = bandsOf(piece);
        for (std::size_t first = 0; first < bands.size(); first += bandsAtOnce) {
            std::vector<std::vector<std::byte>> strips(std::min(bandsAtOnce, bands.size() - first));
            forEachInParallel(strips.size(), strips.size(), [&](std::size_t i) {
                const HostView& band = bands[first + i];
                strips[i] = deflated({samples_ > 1 ? pixelsOf(band).get() : band.data, bytesIn(band)});
            });
            for (const std::vector<std::byte>& strip : strips) {
                strips_.push_back({static_cast<std::uint64_t>(file_.position()), strip.size()});
                file_.write(strip.data(), strip.size());
            }
        }
    }

    std::vector<HostView> bandsOf(const HostView& piece) const {
        const Region& region = piece.region;
        std::vector<HostView> bands;
        for (std::int64_t plane = 0; plane < region.planeCount(); plane += samples_) {
            Region band = region.with(region.plane(plane));
            band.channels.end = band.channels.begin + samples_;
            for (int y = region.y.begin; y < region.y.end; y += bandRows_) {
                bands.push_back(
                    piece.view(band.with(&Region::y, Interval{y, y + bandRows_}.within(region.y))));
            }
        }
        return bands;
    }

    std::size_t bytesIn(const HostView& band) const { return rowBytes_ * band.region.y.size(); }

    std::unique_ptr<std::byte[]> pixelsOf(const HostView& band) const {
        auto pixels = std::make_unique_for_overwrite<std::byte[]>(bytesIn(band));
        const Interval rows = band.region.y;
        for (int y = rows.begin; y < rows.end; ++y)
            interleaveRow(band, y, &pixels[(y - rows.begin) * rowBytes_]);
        return pixels;
    }

    Directory directory(std::size_t page) const {
        Directory tags(isBigTiff_);
        const auto setForEachSample = [&](int tag, std::uint64_t value) {
            tags.setShorts(tag, std::vector<std::uint64_t>(samples_, value));
        };
        const auto setShort = [&](int tag, std::uint64_t value) { tags.setShorts(tag, {value}); };
        tags.setLong(TIFFTAG_IMAGEWIDTH, info_.shape.width);
        tags.setLong(TIFFTAG_IMAGELENGTH, info_.shape.height);
        setShort(TIFFTAG_SAMPLESPERPIXEL, samples_);
        setForEachSample(TIFFTAG_BITSPERSAMPLE, 8 * bytesPerSample(info_.type));
        if (lowestSample(info_.type) < 0)
            setForEachSample(TIFFTAG_SAMPLEFORMAT,
                             isFloat(info_.type) ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_INT);
        setShort(TIFFTAG_PHOTOMETRIC, samples_ > 1 ? PHOTOMETRIC_RGB : greyPhotometric(info_));
        if (info_.hasPalette()) tags.setShorts(TIFFTAG_COLORMAP, colorMapOf(info_.appearance.palette));
        if (samples_ > 1) setShort(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        if (samples_ > 3) setShort(TIFFTAG_EXTRASAMPLES, EXTRASAMPLE_UNASSALPHA);
        setShort(TIFFTAG_COMPRESSION, options_.compress ? COMPRESSION_ADOBE_DEFLATE : COMPRESSION_NONE);

        std::vector<std::uint64_t> offsets;
        std::vector<std::uint64_t> sizes;
        for (const Strip& strip : std::span(strips_).subspan(page * stripsPerPage_, stripsPerPage_)) {
            offsets.push_back(strip.offset);
            sizes.push_back(strip.bytes);
        }
        tags.setLong(TIFFTAG_ROWSPERSTRIP, options_.compress ? bandRows_ : info_.shape.height);
        tags.setOffsets(TIFFTAG_STRIPOFFSETS, offsets);
        tags.setOffsets(TIFFTAG_STRIPBYTECOUNTS, sizes);

        // The description names the unit.
        setShort(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        tags.setFraction(TIFFTAG_XRESOLUTION, 1 / info_.calibration.pixelSize[0]);
        tags.setFraction(TIFFTAG_YRESOLUTION, 1 / info_.calibration.pixelSize[1]);
        if (page == 0) {
            tags.setText(TIFFTAG_IMAGEDESCRIPTION,
                         ImageJDescription::format(info_, samples_, options_.pipelineJson).toStdString());
            tags.setText(TIFFTAG_SOFTWARE, "Reticle");
        }
        return tags;
    }

    OutputFile& file_;
    const ImageInfo& info_;
    const WriteOptions& options_;
    int samples_;
    std::size_t rowBytes_;
    /// Rows are encoded in bands, which are the strips of a compressed file.
    int bandRows_;
    std::size_t stripsPerPage_;
    std::size_t directoryCount_;
    /// Until the planes are written, blank ones from which the first directory's size follows.
    std::vector<Strip> strips_;
    bool isBigTiff_ = false;
};

}  // namespace

void write(OutputFile& file, const ImageSource& image, const WriteOptions& options) {
    Writer(file, image.info(), options).write(image);
}

}  // namespace reticle::tiff
