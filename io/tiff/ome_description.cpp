#include "io/tiff/ome_description.hpp"

#include <QFileInfo>
#include <QXmlStreamReader>
#include <map>
#include <set>

#include "compute/base/text.hpp"
#include "io/file_error.hpp"

namespace reticle::tiff {
namespace {

/// A run of planes in a run of pages.
struct TiffData {
    QXmlStreamAttributes attributes;
    bool isInThisFile = true;
};

struct OmeImage {
    QXmlStreamAttributes pixels;
    std::vector<TiffData> runs;
};

[[noreturn]] void refuse(const QString& path, const std::string& cause) {
    throw FileError(path,
                    concat("its OME description ", cause, ". Export the image again, one series to a file"));
}

std::vector<OmeImage> parseImages(const QByteArray& description, const QString& path) {
    std::vector<OmeImage> images;
    QString ownUuid;
    std::set<QString> files;
    QXmlStreamReader xml(description);
    while (!xml.atEnd()) {
        if (xml.readNext() != QXmlStreamReader::StartElement) continue;
        const QXmlStreamAttributes attributes = xml.attributes();
        if (xml.name() == u"OME") ownUuid = attributes.value("UUID").toString();
        if (xml.name() == u"Pixels") images.push_back({attributes});
        if (images.empty()) continue;
        std::vector<TiffData>& runs = images.back().runs;
        if (xml.name() == u"TiffData") runs.push_back({attributes});
        if (xml.name() == u"UUID" && !runs.empty()) {
            const QString uuid = xml.readElementText().trimmed();
            files.insert(uuid);
            runs.back().isInThisFile = ownUuid.isEmpty()
                                           ? attributes.value("FileName") == QFileInfo(path).fileName()
                                           : uuid == ownUuid;
        }
    }
    if (xml.hasError()) refuse(path, "is damaged: " + xml.errorString().toStdString());
    // Where only one file is spoken of it is this one, even if it has been renamed.
    for (OmeImage& image : images) {
        for (TiffData& run : image.runs) run.isInThisFile = run.isInThisFile || files.size() == 1;
    }
    return images;
}

Calibration calibrationOf(const QXmlStreamAttributes& pixels) {
    const auto text = [&](const QString& name, const QString& fallback) {
        return pixels.hasAttribute(name) ? pixels.value(name).toString() : fallback;
    };
    const auto unitOf = [&](const QString& size) {
        return canonicalUnit(text(size + "Unit", "um").toStdString());
    };
    Calibration calibration;
    if (pixels.value("PhysicalSizeX").toDouble() > 0) calibration.unit = unitOf("PhysicalSizeX");
    for (int axis = 0; axis < 3 && calibration.isCalibrated(); ++axis) {
        const QString name = QString("PhysicalSize") + "XYZ"[axis];
        const double fallback = axis == 1 ? calibration.pixelSize[0] : 1;
        calibration.pixelSize[axis] =
            pixels.hasAttribute(name)
                ? convertLength(sizeOrOne(pixels.value(name).toDouble()), unitOf(name), calibration.unit)
                : fallback;
    }
    calibration.frameInterval =
        inSeconds(pixels.value("TimeIncrement").toDouble(), text("TimeIncrementUnit", "s"));
    return calibration;
}

/// Pages by frame, slice and channel, which is storage order.
using PlacedPages = std::map<std::array<int, 3>, std::size_t>;

PlacedPages placePages(const OmeImage& image, const QString& path, std::size_t pageCount, int samples) {
    const auto size = [&](const char* name, int divisor) {
        return std::max(image.pixels.value(name).toInt() / divisor, 1);
    };
    const StackLayout whole{size("SizeC", samples), size("SizeZ", 1), size("SizeT", 1)};
    const QString order = image.pixels.value("DimensionOrder").toString().remove("XY");

    PlacedPages placed;
    for (const auto& [run, isInThisFile] : image.runs.empty() ? std::vector<TiffData>(1) : image.runs) {
        if (!isInThisFile) continue;
        const std::size_t first = whole.positionOf(
            {run.value("FirstC").toInt(), run.value("FirstZ").toInt(), run.value("FirstT").toInt()}, order);
        const std::size_t firstPage = run.value("IFD").toUInt();
        double count = run.hasAttribute("IFD") ? 1 : whole.pageCount() - static_cast<double>(first);
        for (const char* name : {"NumPlanes", "PlaneCount"}) {
            if (run.hasAttribute(name)) count = run.value(name).toUInt();
        }
        if (static_cast<double>(firstPage) + count > static_cast<double>(pageCount)) {
            refuse(path, concat("needs ", static_cast<double>(firstPage) + count,
                                " pages, but the file is truncated after ", pageCount));
        }
        for (std::size_t i = 0; static_cast<double>(i) < count; ++i) {
            const PlaneIndex plane = whole.planeAt(first + i, order);
            placed[{plane.frame, plane.slice, plane.channel}] = firstPage + i;
        }
    }
    return placed;
}

/// A file may hold only part of an image, such as one channel; that part is what opens.
StackLayout layoutOf(const PlacedPages& placed, const QString& path) {
    std::array<std::set<int>, 3> used;
    StackLayout layout;
    for (const auto& [position, page] : placed) {
        for (int axis = 0; axis < 3; ++axis) used[axis].insert(position[axis]);
        layout.pages.push_back(page);
    }
    layout.frames = static_cast<int>(used[0].size());
    layout.slices = static_cast<int>(used[1].size());
    layout.channels = static_cast<int>(used[2].size());
    if (layout.pageCount() != static_cast<double>(placed.size())) {
        refuse(path,
               concat("places only ", placed.size(), " of ", layout.pageCount(), " planes in this file"));
    }
    return layout;
}

}  // namespace

std::optional<StackLayout> layoutFromOme(const QByteArray& description, const QString& path,
                                         std::size_t pageCount, int samples) {
    if (!description.trimmed().startsWith('<') || !description.contains("openmicroscopy.org"))
        return std::nullopt;
    std::optional<StackLayout> layout;
    for (const OmeImage& image : parseImages(description, path)) {
        const PlacedPages placed = placePages(image, path, pageCount, samples);
        if (placed.empty()) continue;
        StackLayout series = layoutOf(placed, path);
        series.calibration = calibrationOf(image.pixels);
        if (!layout) {
            layout = std::move(series);
            continue;
        }
        // Further series, such as stage positions, follow as frames.
        if (series.channels != layout->channels || series.slices != layout->slices || series.frames > 1 ||
            series.calibration.pixelSize != layout->calibration.pixelSize) {
            refuse(path, concat("has another series from page ", series.pages.front() + 1,
                                " on, which does not stack with the first"));
        }
        layout->pages.insert(layout->pages.end(), series.pages.begin(), series.pages.end());
        layout->frames += 1;
        layout->calibration.frameInterval = 0;
    }
    if (layout && layout->pages.size() < pageCount) {
        refuse(path,
               concat("accounts for only ", layout->pages.size(), " of the file's ", pageCount, " pages"));
    }
    return layout;
}

}  // namespace reticle::tiff
