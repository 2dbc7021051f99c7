#include "io/tiff/contents.hpp"

#include <numeric>

#include "io/describe_image.hpp"
#include "io/tiff/imagej_description.hpp"
#include "io/tiff/ome_description.hpp"

namespace reticle::tiff {
namespace {

constexpr double maxPages = 1 << 20;
constexpr int maxChannels = 65535;

bool isThumbnail(const Handle& handle, const Page& first) {
    return (handle.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0 &&
           std::cmp_less(handle.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), first.width);
}

/// MetaMorph's stacks have one directory, with an entry for each plane in this tag.
double pagesPromisedByMetaMorph(const Handle& handle) {
    constexpr std::uint32_t planeTableTag = 33629;
    std::uint32_t planes = 0;
    const void* entries = nullptr;
    if (TIFFFindField(handle.get(), planeTableTag, TIFF_ANY) != nullptr)
        TIFFGetField(handle.get(), planeTableTag, &planes, &entries);
    return planes;
}

/// Pages that follow the first without gaps need no directories, which ImageJ leaves out above 4 GB.
std::vector<Page> adjacentPages(const SharedFile& file, const Page& first, double count) {
    if (!file.holds(*first.rawOffset, count * static_cast<double>(first.rawBytes()))) {
        file.failAsDamaged(concat("its description promises ", count, " planes, more than its ",
                                  formatBytes(static_cast<double>(file.size())), " hold"));
    }
    if (count > maxPages)
        throw FileError(file.path(), concat("has ", count, " planes, beyond the limit of ", maxPages,
                                            ". Export it in parts"));
    std::vector<Page> pages(static_cast<std::size_t>(count), first);
    for (std::size_t i = 0; i < pages.size(); ++i) *pages[i].rawOffset += i * first.rawBytes();
    return pages;
}

/// `promised` is the number of pages according to the description, or 0.
std::vector<Page> readPages(Handle& handle, const Page& first, double promised) {
    const SharedFile& file = handle.file();
    if (promised > 1 && first.rawOffset && TIFFLastDirectory(handle.get()) != 0)
        return adjacentPages(file, first, promised);

    std::vector<Page> pages{first};
    for (std::size_t index = 1; TIFFLastDirectory(handle.get()) == 0; ++index) {
        handle.check(TIFFReadDirectory(handle.get()) != 0, index);
        if (isThumbnail(handle, first)) continue;
        const Page& page = pages.emplace_back(readPage(handle, index));
        if (page.info().shape != first.info().shape || page.type != first.type) {
            throw FileError(file.path(), concat("page ", index + 1, " is ", describeImage(page.info()),
                                                ", but page 1 is ", describeImage(first.info()),
                                                ". Save pages that differ as separate files"));
        }
    }
    return pages;
}

/// Where ImageJ's axes do not account for the pages, only a plain stack is beyond doubt.
StackLayout fittedToPages(StackLayout layout, const SharedFile& file, std::size_t pageCount, int samples) {
    const auto pages = static_cast<double>(pageCount);
    if (samples > 1 && layout.channels == samples && layout.pageCount() == pages * samples)
        layout.channels = 1;
    if (layout.pageCount() < pages && layout.pageCount() == layout.slices)
        layout.slices = static_cast<int>(pageCount);
    if (layout.pageCount() != pages) {
        file.failAsDamaged(
            concat("its description promises ", layout.pageCount(), " planes, but it has ", pageCount));
    }
    return layout;
}

Appearance appearanceOf(const Handle& handle, const Page& page) {
    const int photometric = handle.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    std::array<const std::uint16_t*, 3> levels{};
    if (photometric != PHOTOMETRIC_PALETTE || page.bits > 8 ||
        TIFFGetField(handle.get(), TIFFTAG_COLORMAP, levels.data(), &levels[1], &levels[2]) == 0) {
        return {.zeroIsWhite = photometric == PHOTOMETRIC_MINISWHITE};
    }
    std::vector<std::uint32_t> palette(256);
    bool isPlainGrey = true;
    for (std::uint32_t value = 0; value < 1U << page.bits; ++value) {
        for (const std::uint16_t* primary : levels)
            palette[value] = palette[value] << 8 | primary[value] >> 8;
        isPlainGrey = isPlainGrey && palette[value] == value * 0x010101;
    }
    return isPlainGrey ? Appearance() : Appearance{.palette = std::move(palette)};
}

ImageInfo infoOf(const StackLayout& layout, const Page& page, const SharedFile& file) {
    if (std::int64_t{layout.channels} * page.samples > maxChannels) {
        throw FileError(file.path(), concat("has more than the limit of ", maxChannels,
                                            " channels. Export it as a stack"));
    }
    ImageInfo info = page.info();
    info.shape = {page.width, page.height, layout.channels * page.samples, layout.slices, layout.frames};
    info.roles = layout.roles.value_or(layout.channels == 1 ? page.roles : ChannelRoles());
    if (info.dataChannels().size() < (info.roles.rgb ? 3 : 1)) info.roles = {};
    info.kind = layout.kind;
    info.validArea = layout.validArea;
    info.calibration = layout.calibration;
    return info;
}

}  // namespace

QByteArray descriptionOf(const Handle& handle) {
    return handle.field<const char*>(TIFFTAG_IMAGEDESCRIPTION);
}

Contents readContents(const SharedFile& file) {
    Handle handle(file);
    const Page first = readPage(handle, 0);
    const Appearance appearance = appearanceOf(handle, first);
    const QByteArray description = descriptionOf(handle);
    const double xResolution = handle.field<float>(TIFFTAG_XRESOLUTION);
    const double statedY = handle.field<float>(TIFFTAG_YRESOLUTION);
    const double yResolution = statedY > 0 ? statedY : xResolution;
    const int resolutionUnit = handle.field<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT);

    std::optional<StackLayout> layout;
    double promised =
        std::max(pagesPromisedByTifffile(description, first.info().shape), pagesPromisedByMetaMorph(handle));
    if (const auto imageJ = ImageJDescription::parse(description)) {
        layout = imageJ->layout(xResolution, yResolution);
        promised = layout->pageCount() / (layout->channels == first.samples ? first.samples : 1);
    }
    std::vector<Page> pages = readPages(handle, first, promised);

    if (layout) layout = fittedToPages(*layout, file, pages.size(), first.samples);
    if (!layout) layout = layoutFromOme(description, file.path(), pages.size(), first.samples);
    if (!layout) layout = layoutFromTifffile(description, pages.size());
    if (!layout) layout = StackLayout{.slices = static_cast<int>(pages.size())};
    if (Calibration& calibration = layout->calibration;
        !calibration.isCalibrated() && resolutionUnit != RESUNIT_NONE) {
        const Calibration plain = calibrationFromResolution(xResolution, yResolution,
                                                            resolutionUnit == RESUNIT_INCH ? "inch" : "cm");
        if (plain.isCalibrated()) calibration = {plain.pixelSize, plain.unit, calibration.frameInterval};
    }

    if (layout->pages.empty()) {
        layout->pages.resize(pages.size());
        std::iota(layout->pages.begin(), layout->pages.end(), 0);
    }
    ImageInfo info = infoOf(*layout, first, file);
    info.appearance = appearance;
    return {info, std::move(pages), std::move(layout->pages)};
}

}  // namespace reticle::tiff
