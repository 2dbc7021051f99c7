#pragma once

#include <QFile>
#include <memory>

#include "compute/image/image_source.hpp"

// The formats that hold one picture, such as PNG and JPEG. Failures throw a FileError.

namespace reticle {

class OutputFile;

std::shared_ptr<ImageSource> decodePicture(QFile& file);

/// Of the formats that can be written.
QStringList pictureSuffixes();

/// `path` must end in one of pictureSuffixes().
void checkFitsPicture(const QString& path, const ImageInfo& info);
void encodePicture(OutputFile& file, const ImageSource& image);

}  // namespace reticle
