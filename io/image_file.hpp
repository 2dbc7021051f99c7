#pragma once

#include <QStringList>
#include <memory>

#include "compute/image/image_source.hpp"
#include "compute/pipeline/step.hpp"
#include "io/file_error.hpp"

// Everything here throws a FileError on failure, and so does read() of the sources, which any thread may
// call.

namespace reticle {

/// The contents decide the format, not the name. A TIFF's samples are read on demand; others are decoded now.
std::shared_ptr<ImageSource> openImage(const QString& path);

/// The folder's images in natural order as slices, or as frames if each is a stack itself.
std::shared_ptr<ImageSource> openFolderAsStack(const QString& folder);

/// The steps that made a saved result. Nothing for other images.
std::optional<Pipeline> embeddedPipeline(const QString& path);

struct SaveOptions {
    bool overwrite = false;
    /// Embedded in a TIFF.
    Pipeline pipeline;
    /// Deflate for a TIFF, which loses nothing.
    bool compress = false;
};

/// Refuses, without any work, what saveImage() would: an existing file, or a format that cannot hold the
/// image.
void checkCanSave(const QString& path, const ImageInfo& info, bool overwrite);

/// The name's suffix decides the format. Reads `image` on the calling thread, for a TIFF piece by piece.
/// What `image` throws passes through, and leaves no file.
void saveImage(const QString& path, const ImageSource& image, const SaveOptions& options = {});

/// In lower case, without the dot.
QStringList readableSuffixes();
QStringList writableSuffixes();

/// Whether a listing should take this for an image: a readable suffix in any case, and not a hidden file.
bool hasImageSuffix(const QString& path);

}  // namespace reticle
