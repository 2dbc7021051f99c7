#pragma once

#include <QString>

#include "compute/base/error.hpp"

namespace reticle {

/// A file that cannot be read or written. The message starts with its path.
struct FileError : Error {
    FileError(const QString& path, const std::string& causeAndRemedy)
        : Error(path.toStdString() + ": " + causeAndRemedy) {}
};

}  // namespace reticle
