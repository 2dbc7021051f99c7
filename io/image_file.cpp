#include "io/image_file.hpp"

#include <QFileInfo>

#include "compute/base/text.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/picture_file.hpp"

namespace reticle {

std::shared_ptr<ImageSource> openImage(const QString& path) {
    QFile file(path);
    openInputFile(file);
    return decodePicture(file);
}

std::optional<Pipeline> embeddedPipeline(const QString&) {
    return std::nullopt;
}

void checkCanSave(const QString& path, const ImageInfo& info, bool overwrite) {
    if (!writableSuffixes().contains(QFileInfo(path).suffix(), Qt::CaseInsensitive)) {
        throw FileError(
            path, concat("the name must end in one of .", writableSuffixes().join(", .").toStdString()));
    }
    checkFitsPicture(path, info);
    checkCanWrite(path, overwrite);
}

void saveImage(const QString& path, const ImageSource& image, const SaveOptions& options) {
    checkCanSave(path, image.info(), options.overwrite);
    OutputFile file(path, options.overwrite);
    encodePicture(file, image);
    file.commit();
}

QStringList readableSuffixes() {
    return QString(
               "tif tiff btf tf8 png jpg jpeg jpe bmp dib webp jp2 pbm pgm ppm pnm pam pfm sr ras hdr exr")
        .split(' ');
}

QStringList writableSuffixes() {
    return pictureSuffixes();
}

bool hasImageSuffix(const QString& path) {
    static const QStringList suffixes = readableSuffixes();
    const QFileInfo file(path);
    return !file.fileName().startsWith('.') && suffixes.contains(file.suffix(), Qt::CaseInsensitive);
}

}  // namespace reticle
