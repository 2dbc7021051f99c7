#pragma once

#include <QFileDevice>
#include <memory>
#include <string_view>

namespace reticle {

/// Throws a FileError if `path` cannot be written, or exists and may not be replaced.
void checkCanWrite(const QString& path, bool overwrite);

/// Also through links and other spellings, and for files that do not exist yet.
bool isSameFile(const QString& a, const QString& b);

/// A file that appears under its name, complete, on commit() or not at all. Failures throw a FileError.
class OutputFile {
public:
    OutputFile(QString path, bool overwrite);

    const QString& path() const { return path_; }
    qint64 position() const { return file_->pos(); }
    /// Claims room on the disk, so that a lack of it shows at once and writing is quicker.
    void reserve(qint64 bytes);
    void seek(qint64 position);
    void write(const void* data, std::size_t size);
    void write(std::string_view bytes) { write(bytes.data(), bytes.size()); }
    void commit();

private:
    void check(bool succeeded) const;

    QString path_;
    std::unique_ptr<QFileDevice> file_;
};

}  // namespace reticle
