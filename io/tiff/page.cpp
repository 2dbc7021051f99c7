#include "io/tiff/page.hpp"

#include "compute/base/arithmetic.hpp"
#include "compute/base/text.hpp"

namespace reticle::tiff {
namespace {

constexpr std::uint32_t maxSide = 1U << 30U;
constexpr double maxChunkBytes = 4e9;
/// Small enough to stay in a core's cache between reading and unpacking.
constexpr std::size_t bandBytes = 512 << 10;

[[noreturn]] void refuse(const Handle& handle, std::size_t index, const std::string& cause) {
    throw FileError(handle.file().path(), concat("page ", index + 1, ' ', cause));
}

int compressionOf(const Handle& handle) {
    return handle.field<std::uint16_t>(TIFFTAG_COMPRESSION);
}

int photometricOf(const Handle& handle) {
    return handle.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
}

bool isPlanar(const Handle& handle) {
    return handle.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
}

bool codecGivesRgb(const Handle& handle) {
    return compressionOf(handle) == COMPRESSION_JPEG && photometricOf(handle) == PHOTOMETRIC_YCBCR &&
           !isPlanar(handle);
}

/// libtiff forgets these settings with each directory.
void configureCodec(const Handle& handle) {
    if (codecGivesRgb(handle)) TIFFSetField(handle.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    if (compressionOf(handle) == COMPRESSION_SGILOG || compressionOf(handle) == COMPRESSION_SGILOG24) {
        TIFFSetField(handle.get(), TIFFTAG_SGILOGDATAFMT, SGILOGDATAFMT_FLOAT);
    }
    // Rows are taken as they are stored, as ImageJ and tifffile take them.
    TIFFSetField(handle.get(), TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
}

int predictorOf(const Handle& handle) {
    // Without a codec that knows it, libtiff treats the tag as a private one, with another signature.
    const TIFFField* tag = TIFFFindField(handle.get(), TIFFTAG_PREDICTOR, TIFF_ANY);
    std::uint16_t predictor = PREDICTOR_NONE;
    if (tag != nullptr && TIFFFieldPassCount(tag) == 0)
        TIFFGetField(handle.get(), TIFFTAG_PREDICTOR, &predictor);
    return predictor;
}

/// The smallest type that holds every stored value.
std::optional<SampleType> typeFor(int sampleFormat, int bits) {
    if (bits < 1 || bits > 64) return std::nullopt;
    switch (sampleFormat) {
    case SAMPLEFORMAT_UINT:
    case SAMPLEFORMAT_VOID:
        if (bits <= 16) return bits <= 8 ? SampleType::u8 : SampleType::u16;
        return bits <= 32 ? SampleType::u32 : SampleType::i64;
    case SAMPLEFORMAT_INT:
        if (bits <= 16) return SampleType::i16;
        return bits <= 32 ? SampleType::i32 : SampleType::i64;
    case SAMPLEFORMAT_IEEEFP:
        if (bits == 16 || bits == 24 || bits == 32) return SampleType::f32;
        return bits == 64 ? std::optional(SampleType::f64) : std::nullopt;
    default:
        return std::nullopt;
    }
}

ChannelRoles rolesOf(const Handle& handle, const Page& page) {
    std::uint16_t extraCount = 0;
    const std::uint16_t* extras = nullptr;
    TIFFGetField(handle.get(), TIFFTAG_EXTRASAMPLES, &extraCount, &extras);
    const int photometric = photometricOf(handle);
    const bool isColour = photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR;
    // Some programs write RGBA without saying what the fourth sample is.
    const bool alpha =
        (page.samples > 1 && extraCount > 0 && extras[extraCount - 1] != EXTRASAMPLE_UNSPECIFIED) ||
        (isColour && page.samples == 4 && page.bits == 8);
    return {isColour && page.samples == (alpha ? 4 : 3), alpha};
}

void readSizes(const Handle& handle, std::size_t index, Page& page) {
    const auto width = handle.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const auto height = handle.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    const bool isTiled = TIFFIsTiled(handle.get()) != 0;
    const auto chunkWidth = isTiled ? handle.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
    const auto chunkHeight = isTiled ? handle.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                     : std::min(handle.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
    const auto [least, greatest] = std::minmax({width, height, chunkWidth, chunkHeight});
    if (least == 0 || greatest > maxSide) {
        refuse(handle, index,
               concat("claims ", width, " × ", height,
                      " pixels, but a side must be from 1 to 2^30. The file is probably damaged"));
    }
    page.width = static_cast<int>(width);
    page.height = static_cast<int>(height);
    page.chunkWidth = static_cast<int>(chunkWidth);
    page.chunkHeight = static_cast<int>(chunkHeight);
}

/// The most that a byte can expand to. Codecs that are not named here can store a blank image in almost
/// nothing.
double maxExpansion(int compression) {
    switch (compression) {
    case COMPRESSION_PACKBITS:
        return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        return 1032;
    case COMPRESSION_LZW:
    case COMPRESSION_JPEG:
        return 4096;
    default:
        return 1e6;
    }
}

/// Also finds out whether the page has a rawOffset.
void checkChunks(const Handle& handle, std::size_t index, Page& page) {
    const SharedFile& file = handle.file();
    const bool isTiled = TIFFIsTiled(handle.get()) != 0;
    const int compression = compressionOf(handle);
    const bool isStoredAsIs = compression == COMPRESSION_NONE && !page.needsRgbaInterface;
    const std::uint32_t chunks = isTiled ? TIFFNumberOfTiles(handle.get()) : TIFFNumberOfStrips(handle.get());
    const std::int64_t chunksDown = divideUp<std::int64_t>(page.height, page.chunkHeight);

    const std::uint64_t start = TIFFGetStrileOffset(handle.get(), 0);
    bool isOneRun =
        isStoredAsIs && !isTiled && handle.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB;
    double total = 0;
    for (std::uint32_t chunk = 0; chunk < chunks; ++chunk) {
        const std::int64_t rowsLeft = page.height - (isTiled ? 0 : chunk % chunksDown * page.chunkHeight);
        const double rows = isTiled ? page.chunkHeight
                                    : static_cast<double>(std::min<std::int64_t>(rowsLeft, page.chunkHeight));
        const double decoded = rows * static_cast<double>(page.chunkRowBytes());
        const std::uint64_t offset = TIFFGetStrileOffset(handle.get(), chunk);
        const double stored =
            isStoredAsIs ? decoded : static_cast<double>(TIFFGetStrileByteCount(handle.get(), chunk));
        const bool isPlaced = offset > 0 || compression == COMPRESSION_OJPEG;
        if (!isPlaced || !file.holds(offset, stored) || decoded > stored * maxExpansion(compression)) {
            file.failAsDamaged(concat("page ", index + 1, " claims ", page.width, " × ", page.height,
                                      " pixels, more than the file's ",
                                      formatBytes(static_cast<double>(file.size())), " hold"));
        }
        isOneRun = isOneRun && static_cast<double>(offset - start) == total;
        total += decoded;
    }
    if (isOneRun) {
        page.rawOffset = start;
        page.chunkHeight =
            static_cast<int>(std::clamp<std::size_t>(bandBytes / page.chunkRowBytes(), 1, page.height));
    }
    if (static_cast<double>(page.chunkRowBytes()) * page.chunkHeight > maxChunkBytes) {
        refuse(handle, index,
               concat("has a strip or tile beyond the limit of ", formatBytes(maxChunkBytes),
                      ". Export it in tiles"));
    }
}

}  // namespace

Page readPage(Handle& handle, std::size_t index) {
    if (TIFFIsCODECConfigured(compressionOf(handle)) == 0) {
        refuse(handle, index,
               concat("has compression ", compressionOf(handle),
                      ", which libtiff lacks. Export it uncompressed or with LZW"));
    }
    if (handle.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1) {
        refuse(handle, index,
               "holds a whole volume, which is not supported. Export it with a page for each slice");
    }
    configureCodec(handle);
    Page page{.directoryOffset = TIFFCurrentDirOffset(handle.get())};
    readSizes(handle, index, page);
    page.samples = handle.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    page.bits = handle.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    page.sampleFormat = handle.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    page.roles = rolesOf(handle, page);

    page.needsRgbaInterface =
        photometricOf(handle) == PHOTOMETRIC_YCBCR && page.samples == 3 && !codecGivesRgb(handle);
    const std::optional<SampleType> type = typeFor(page.sampleFormat, page.bits);
    if (!type || (page.needsRgbaInterface && page.bits != 8)) {
        refuse(handle, index,
               concat("has ", page.bits,
                      "-bit samples of a kind that is not supported, such as complex numbers. Export it as "
                      "integers or floats"));
    }
    page.type = *type;
    page.isPlanar = isPlanar(handle) && !page.needsRgbaInterface;
    page.chunkSamples = page.isPlanar ? 1 : page.samples;
    if (page.needsRgbaInterface) page.chunkSamples = 4;
    page.isByteSwapped = TIFFIsByteSwapped(handle.get()) != 0;
    // Writers pack 24-bit integers highest byte first in any file, but libtiff swaps those of big-endian
    // files.
    page.hasByteOrder = page.bits == 16 || page.bits == 32 || page.bits == 64 ||
                        (page.bits == 24 && (page.isByteSwapped || isFloat(page.type)));
    page.isDeflated =
        compressionOf(handle) == COMPRESSION_DEFLATE || compressionOf(handle) == COMPRESSION_ADOBE_DEFLATE;
    page.predictor = predictorOf(handle);
    checkChunks(handle, index, page);
    return page;
}

void goToPage(Handle& handle, const Page& page, std::size_t index) {
    if (TIFFCurrentDirOffset(handle.get()) != page.directoryOffset) {
        handle.check(TIFFSetSubDirectory(handle.get(), page.directoryOffset) != 0, index);
    }
    configureCodec(handle);
    if (page.hasOddPredictor()) TIFFSetField(handle.get(), TIFFTAG_PREDICTOR, PREDICTOR_NONE);
}

}  // namespace reticle::tiff
