#include "io/image_file.hpp"

#include <QFileInfo>

#include "compute/base/text.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/picture_file.hpp"
#include "io/pipeline_file.hpp"
#include "io/tiff/tiff_file.hpp"

namespace reticle {
namespace {

QStringList tiffSuffixes() {
    return {"tif", "tiff"};
}

bool endsInOneOf(const QString& path, const QStringList& suffixes) {
    return suffixes.contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
}

bool opensAsTiff(QFile& file) {
    openInputFile(file);
    return tiff::hasSignature(file.peek(4));
}

}  // namespace

std::shared_ptr<ImageSource> openImage(const QString& path) {
    QFile file(path);
    return opensAsTiff(file) ? tiff::open(path) : decodePicture(file);
}

std::optional<Pipeline> embeddedPipeline(const QString& path) {
    QFile file(path);
    const QByteArray json = opensAsTiff(file) ? tiff::readPipelineJson(path) : QByteArray();
    if (json.isEmpty()) return std::nullopt;
    try {
        return pipelineFromJson(json);
    } catch (const UsageError& error) {
        throw FileError(path, concat("the steps saved in it cannot be restored: ", error.what()));
    }
}

void checkCanSave(const QString& path, const ImageInfo& info, bool overwrite) {
    checkCanWrite(path, overwrite);
    if (endsInOneOf(path, tiffSuffixes())) return;
    if (endsInOneOf(path, pictureSuffixes())) return checkFitsPicture(path, info);
    throw FileError(path, concat("the name does not say which format to write. End it in .",
                                 writableSuffixes().join(", .").toStdString()));
}

void saveImage(const QString& path, const ImageSource& image, const SaveOptions& options) {
    checkCanSave(path, image.info(), options.overwrite);
    OutputFile file(path, options.overwrite);
    if (endsInOneOf(path, tiffSuffixes())) {
        tiff::write(file, image,
                    {options.pipeline.empty() ? "" : pipelineToJson(options.pipeline), options.compress});
    } else {
        encodePicture(file, image);
    }
    file.commit();
}

QStringList readableSuffixes() {
    return QString(
               "tif tiff btf tf8 png jpg jpeg jpe bmp dib webp jp2 pbm pgm ppm pnm pam pfm sr ras hdr exr")
        .split(' ');
}

QStringList writableSuffixes() {
    return tiffSuffixes() + pictureSuffixes();
}

bool hasImageSuffix(const QString& path) {
    static const QStringList suffixes = readableSuffixes();
    return !QFileInfo(path).fileName().startsWith('.') && endsInOneOf(path, suffixes);
}

}  // namespace reticle
