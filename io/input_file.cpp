#include "io/input_file.hpp"

#include <QFileInfo>

#include "io/file_error.hpp"

namespace reticle {

void openInputFile(QFile& file) {
    const QString path = file.fileName();
    const QFileInfo found(path);
    if (!found.exists()) throw FileError(path, "there is no such file. Check the name and the folder");
    if (!found.isFile())
        throw FileError(path, found.isDir() ? "is a folder, not a file" : "is not a plain file");
    if (!file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
        throw FileError(path, "cannot be read: " + file.errorString().toStdString());
    }
    if (file.size() == 0) throw FileError(path, "the file is empty. Copy or export it again");
}

}  // namespace reticle
