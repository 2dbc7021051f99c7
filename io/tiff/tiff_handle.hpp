#pragma once

#include <tiffio.h>

#include <QFile>
#include <memory>

#include "io/file_error.hpp"

namespace reticle::tiff {

/// An open file that threads can read at once. It keeps its contents if the name is replaced.
class SharedFile {
public:
    explicit SharedFile(const QString& path);

    QString path() const { return file_.fileName(); }
    std::uint64_t size() const { return size_; }
    int descriptor() const { return file_.handle(); }

    bool holds(std::uint64_t offset, double bytes) const {
        return static_cast<double>(offset) + bytes <= static_cast<double>(size_);
    }

    /// Reads adjacent rows of the file into rows that lie `pitch` bytes apart.
    void readRows(std::uint64_t offset, std::size_t rowBytes, std::size_t rows, std::byte* to,
                  std::size_t pitch) const;

    [[noreturn]] void failAsDamaged(const std::string& evidence) const;

private:
    QFile file_;
    std::uint64_t size_ = 0;
};

/// One of libtiff's readers, for one thread at a time. It starts at the first directory.
class Handle {
public:
    explicit Handle(const SharedFile& file);
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    TIFF* get() const { return tiff_.get(); }
    const SharedFile& file() const { return file_; }

    /// Throws libtiff's reason unless `succeeded`. `page` counts from 0.
    void check(bool succeeded, std::size_t page);

    /// The tag's value, or the default that TIFF gives it, or else `fallback`.
    template <class T>
    T field(std::uint32_t tag, T fallback = {}) const {
        TIFFGetFieldDefaulted(get(), tag, &fallback);
        return fallback;
    }

private:
    static tmsize_t read(thandle_t self, void* to, tmsize_t bytes);
    static toff_t seek(thandle_t self, toff_t offset, int whence);
    static int noteError(TIFF* tiff, void* self, const char* module, const char* format, va_list values);

    const SharedFile& file_;
    std::uint64_t position_ = 0;
    std::string error_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace reticle::tiff
