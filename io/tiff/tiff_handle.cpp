#include "io/tiff/tiff_handle.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <array>

#include "compute/base/text.hpp"
#include "io/input_file.hpp"

namespace reticle::tiff {

SharedFile::SharedFile(const QString& path) : file_(path) {
    openInputFile(file_);
    size_ = file_.size();
}

void SharedFile::readRows(std::uint64_t offset, std::size_t rowBytes, std::size_t rows, std::byte* to,
                          std::size_t pitch) const {
    if (pitch == rowBytes) rowBytes *= std::exchange(rows, 1);
    std::array<iovec, 256> parts{};
    for (std::size_t done = 0; done < rows * rowBytes;) {
        int count = 0;
        std::size_t column = done % rowBytes;
        for (std::size_t row = done / rowBytes; row < rows && count < std::ssize(parts); ++row, column = 0) {
            parts[count++] = {to + row * pitch + column, rowBytes - column};
        }
        const ssize_t received = preadv(descriptor(), parts.data(), count, static_cast<off_t>(offset + done));
        if (received == 0) failAsDamaged("it has become shorter since it was opened");
        if (received < 0 && errno != EINTR)
            throw FileError(path(), "cannot be read: " + qt_error_string().toStdString());
        done += std::max<ssize_t>(received, 0);
    }
}

void SharedFile::failAsDamaged(const std::string& evidence) const {
    throw FileError(path(),
                    concat("the TIFF is truncated or damaged: ", evidence, ". Copy or export it again"));
}

Handle::Handle(const SharedFile& file) : file_(file) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteError, this);
    // Warnings are mostly about the private tags that every microscope adds.
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    // "mc": no memory mapping, and strips as they are stored.
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", "rmc", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t self) { return static_cast<Handle*>(self)->file_.size(); },
        nullptr, nullptr, options.get()));
    check(tiff_ != nullptr, 0);
}

void Handle::check(bool succeeded, std::size_t page) {
    const std::string reason = std::exchange(error_, {});
    if (succeeded) return;
    file_.failAsDamaged(
        concat("page ", page + 1, " cannot be read", reason.empty() ? "" : concat(" (", reason, ')')));
}

tmsize_t Handle::read(thandle_t self, void* to, tmsize_t bytes) {
    Handle& handle = *static_cast<Handle*>(self);
    tmsize_t done = 0;
    while (done < bytes) {
        const ssize_t received = pread(handle.file_.descriptor(), static_cast<char*>(to) + done, bytes - done,
                                       static_cast<off_t>(handle.position_));
        if (received <= 0) break;
        done += received;
        handle.position_ += received;
    }
    return done;
}

toff_t Handle::seek(thandle_t self, toff_t offset, int whence) {
    Handle& handle = *static_cast<Handle*>(self);
    if (whence != SEEK_SET) offset += whence == SEEK_END ? handle.file_.size() : handle.position_;
    return handle.position_ = offset;
}

int Handle::noteError(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                      va_list values) {
    std::string& error = static_cast<Handle*>(self)->error_;
    if (error.empty()) error = QString::vasprintf(format, values).remove("TIFF: ").toStdString();
    return 1;
}

}  // namespace reticle::tiff
