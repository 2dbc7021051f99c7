#pragma once

#include <QFile>

namespace reticle {

/// Opens `file` for reading. Throws a FileError if it is missing, unreadable, a folder or empty.
void openInputFile(QFile& file);

}  // namespace reticle
