#include "io/tiff/imagej_description.hpp"

#include <QRegularExpression>

#include "io/describe_image.hpp"

namespace reticle::tiff {
namespace {

/// Descriptions are ASCII. Java's properties and JSON both read these escapes.
std::string escaped(const QString& text) {
    QString ascii;
    for (const QChar character : text) {
        const bool isPlain = character.unicode() >= ' ' && character.unicode() < 127;
        ascii += isPlain ? QString(character) : QString::asprintf("\\u%04X", character.unicode());
    }
    return ascii.toStdString();
}

QString unescaped(const QByteArray& value) {
    static const QRegularExpression escape(R"(\\u([0-9A-Fa-f]{4}))");
    // Older versions of ImageJ wrote the micro sign as its one Latin-1 byte.
    QString text = value.startsWith('\xb5') ? QString::fromLatin1(value) : QString::fromUtf8(value);
    for (auto match = escape.match(text); match.hasMatch();
         match = escape.match(text, match.capturedStart() + 1)) {
        text.replace(match.capturedStart(), match.capturedLength(),
                     QChar(match.captured(1).toUShort(nullptr, 16)));
    }
    return text;
}

/// The fill, then three numbers for each edge.
std::string formatValidArea(const ValidArea& area) {
    std::string text = concat(area.fill());
    for (const auto& [a, b, c] : area.edges()) text += concat(' ', a, ' ', b, ' ', c);
    return text;
}

ValidArea parseValidArea(const QByteArray& text) {
    const QByteArrayList numbers = text.split(' ');
    std::vector<ValidArea::Edge> edges;
    for (qsizetype i = 1; i + 2 < numbers.size(); i += 3) {
        edges.push_back({numbers[i].toDouble(), numbers[i + 1].toDouble(), numbers[i + 2].toDouble()});
    }
    return {std::move(edges), numbers.front().toDouble()};
}

}  // namespace

std::optional<ImageJDescription> ImageJDescription::parse(const QByteArray& description) {
    if (!description.startsWith("ImageJ=") && !description.startsWith("SCIFIO=")) return std::nullopt;
    ImageJDescription parsed;
    for (const QByteArray& line : description.split('\n')) {
        const qsizetype equals = line.indexOf('=');
        if (equals > 0) parsed.values_.insert(line.left(equals).trimmed(), line.mid(equals + 1).trimmed());
    }
    return parsed;
}

QByteArray ImageJDescription::format(const ImageInfo& info, int samples, const QByteArray& pipelineJson) {
    std::string text;
    const auto add = [&](const char* key, const auto& value) { text += concat(key, '=', value, '\n'); };
    const Shape& shape = info.shape;
    const int channels = shape.channels / samples;
    add("ImageJ", "1.53t");
    add("images", info.region().planeCount() / samples);
    if (channels > 1) add("channels", channels);
    if (shape.slices > 1) add("slices", shape.slices);
    if (shape.frames > 1) add("frames", shape.frames);
    if (channels > 1 || shape.frames > 1) add("hyperstack", "true");
    if (channels > 1) add("mode", "composite");

    const auto& [size, unit, frameInterval] = info.calibration;
    if (!unit.empty()) add("unit", escaped(QString::fromStdString(unit)));
    if (!unit.empty() && (shape.slices > 1 || size[2] != 1)) add("spacing", size[2]);
    if (frameInterval > 0) add("finterval", frameInterval);

    // The resolution tags are fractions of 32-bit numbers, which would round these.
    if (size != Calibration().pixelSize)
        add("reticle_pixel_size", concat(size[0], ' ', size[1], ' ', size[2]));
    if (info.kind != ImageKind::intensity) add("reticle_kind", nameOf(info.kind));
    if (info.roles != ChannelRoles())
        add("reticle_roles", concat(info.roles.rgb ? "rgb" : "", info.roles.alpha ? "+alpha" : ""));
    if (!info.validArea.isWhole()) add("reticle_valid_area", formatValidArea(info.validArea));
    if (!pipelineJson.isEmpty())
        add("reticle_pipeline", escaped(QString::fromUtf8(pipelineJson).remove('\n')));
    return QByteArray::fromStdString(text);
}

StackLayout ImageJDescription::layout(double xResolution, double yResolution) const {
    StackLayout layout{count("channels"), count("slices"), count("frames")};
    // As in ImageJ, axes that do not account for the images are ignored.
    if (count("images") > layout.pageCount()) layout = {.slices = count("images")};
    layout.calibration = calibration(xResolution, yResolution);
    layout.validArea = parseValidArea(values_.value("reticle_valid_area"));

    for (const ImageKind kind : {ImageKind::mask, ImageKind::labels2d, ImageKind::labels3d}) {
        if (values_.value("reticle_kind") == nameOf(kind)) layout.kind = kind;
    }
    if (const QByteArray roles = values_.value("reticle_roles"); !roles.isEmpty()) {
        layout.roles = {roles.contains("rgb"), roles.contains("alpha")};
    }
    return layout;
}

std::string ImageJDescription::unit(const char* key, const std::string& fallback) const {
    return values_.contains(key) ? canonicalUnit(unescaped(values_.value(key)).toStdString()) : fallback;
}

Calibration ImageJDescription::calibration(double xResolution, double yResolution) const {
    Calibration found{.unit = unit("unit", "")};
    if (const QByteArrayList exact = values_.value("reticle_pixel_size").split(' '); exact.size() == 3) {
        std::ranges::transform(exact, found.pixelSize.begin(),
                               [](const QByteArray& size) { return sizeOrOne(size.toDouble()); });
    } else if (found.unit == "inch" && xResolution > 1 &&
               !calibrationFromResolution(xResolution, yResolution, "inch").isCalibrated()) {
        // ImageJ takes a screen's resolution for a calibration, and saves it as one.
        found.unit.clear();
    } else if (found.isCalibrated()) {
        found.pixelSize = {pixelSizeFrom(xResolution),
                           convertLength(pixelSizeFrom(yResolution), unit("yunit", found.unit), found.unit),
                           convertLength(sizeOrOne(values_.value("spacing").toDouble()),
                                         unit("zunit", found.unit), found.unit)};
    }
    found.frameInterval =
        inSeconds(values_.value("finterval").toDouble(), unescaped(values_.value("tunit", "s")));
    return found;
}

}  // namespace reticle::tiff
