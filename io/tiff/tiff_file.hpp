#pragma once

#include <QString>
#include <memory>

#include "compute/image/image_source.hpp"

namespace reticle {
class OutputFile;
}

namespace reticle::tiff {

/// `start` is the file's first four bytes.
bool hasSignature(const QByteArray& start);

std::shared_ptr<ImageSource> open(const QString& path);

/// Empty if the file holds no pipeline.
QByteArray readPipelineJson(const QString& path);

struct WriteOptions {
    QByteArray pipelineJson;
    bool compress = false;
    /// The size up to which a file can be a classic TIFF, whose offsets have 32 bits.
    double maxClassicBytes = 0xffffffff;
    /// How much of the image is in memory at a time. Pipelines run best on large pieces.
    std::size_t pieceBytes = 128 << 20;
};

void write(OutputFile& file, const ImageSource& image, const WriteOptions& options);

}  // namespace reticle::tiff
