#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <QDir>
#include <QSaveFile>
#include <QTemporaryFile>
#include <filesystem>

#include "compute/base/text.hpp"
#include "io/file_error.hpp"

namespace reticle {
namespace {

/// The mask can only be read by setting it, so this runs before there are threads.
const QFile::Permissions newFilePermissions = [] {
    const auto mask = umask(0);
    umask(mask);
    const unsigned mode = 0666U & ~mask;
    return QFile::Permissions::fromInt((mode >> 6U << 12U) | ((mode >> 3U & 7U) << 4U) | (mode & 7U));
}();

}  // namespace

void checkCanWrite(const QString& path, bool overwrite) {
    const QFileInfo target(path);
    const QFileInfo folder(target.absolutePath());
    if (target.isDir()) throw FileError(path, "is a folder. Give the name of a file");
    if (!folder.isDir()) throw FileError(path, "its folder does not exist. Create it, or choose another");
    if (target.exists() && !target.isFile())
        throw FileError(path, "is not a plain file. Choose another name");
    if (target.exists() && !overwrite) {
        throw FileError(path, "already exists. Choose another name, or replace it with --overwrite");
    }
    if (!folder.isWritable() || (target.exists() && !target.isWritable())) {
        throw FileError(path, "you have no permission to write there. Choose another place");
    }
}

bool isSameFile(const QString& a, const QString& b) {
    namespace fs = std::filesystem;
    const fs::path first = QFileInfo(a).filesystemAbsoluteFilePath();
    const fs::path second = QFileInfo(b).filesystemAbsoluteFilePath();
    std::error_code error;
    if (fs::equivalent(first, second, error)) return true;
    return fs::weakly_canonical(first, error) == fs::weakly_canonical(second, error) && !error;
}

OutputFile::OutputFile(QString path, bool overwrite) : path_(std::move(path)) {
    checkCanWrite(path_, overwrite);
    // QSaveFile waits for the disk, which is worth its time only where old contents are at stake.
    if (const QFileInfo target(path_); target.exists() || target.isSymLink()) {
        file_ = std::make_unique<QSaveFile>(path_);
    } else {
        file_ = std::make_unique<QTemporaryFile>(target.absoluteDir().filePath(".reticle-XXXXXX"));
    }
    check(file_->open(QIODevice::WriteOnly));
}

void OutputFile::reserve([[maybe_unused]] qint64 bytes) {
#ifdef Q_OS_LINUX
    if (fallocate(file_->handle(), 0, 0, bytes) == 0 || (errno != ENOSPC && errno != EDQUOT)) return;
    throw FileError(path_, concat("needs ", formatBytes(static_cast<double>(bytes)),
                                  ", which the disk does not have. Free some space"));
#endif
}

void OutputFile::seek(qint64 position) {
    check(file_->seek(position));
}

void OutputFile::write(const void* data, std::size_t size) {
    check(std::cmp_equal(file_->write(static_cast<const char*>(data), static_cast<qint64>(size)), size));
}

void OutputFile::commit() {
    check(file_->flush());
    if (auto* replacement = qobject_cast<QSaveFile*>(file_.get())) return check(replacement->commit());

    auto& temporary = static_cast<QTemporaryFile&>(*file_);
    // Some file systems have no permissions to set, which is no reason to fail.
    temporary.setPermissions(newFilePermissions);
    // This fails rather than replace a file that has appeared meanwhile.
    check(temporary.rename(path_));
    temporary.setAutoRemove(false);
}

void OutputFile::check(bool succeeded) const {
    if (succeeded) return;
    throw FileError(path_,
                    "cannot be written: " + file_->errorString().toStdString() + ". Nothing was changed");
}

}  // namespace reticle
