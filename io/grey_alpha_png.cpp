#include "io/grey_alpha_png.hpp"

#include <libdeflate.h>

#include <QtEndian>

#include "io/interleaving.hpp"

namespace reticle {
namespace {

constexpr auto signature = "\x89PNG\r\n\x1a\n";
constexpr char greyWithAlpha = 4;

QByteArray bigEndian(qsizetype number) {
    QByteArray bytes(4, 0);
    qToBigEndian(static_cast<std::uint32_t>(number), bytes.data());
    return bytes;
}

QByteArray chunk(const char* name, const QByteArray& data) {
    const QByteArray checked = name + data;
    return bigEndian(data.size()) + checked + bigEndian(libdeflate_crc32(0, checked.data(), checked.size()));
}

}  // namespace

bool isGreyAlphaPng(const QByteArray& file) {
    constexpr int colourTypeOffset = 25;
    return file.startsWith(signature) && file.size() > colourTypeOffset &&
           file[colourTypeOffset] == greyWithAlpha;
}

QByteArray encodeGreyAlphaPng(const HostView& image) {
    const int width = image.region.x.size();
    const int height = image.region.y.size();
    const int sampleBytes = bytesPerSample(image.type);
    // Each row starts with its filter, and 0 is none.
    const qsizetype rowBytes = 1 + 2 * static_cast<qsizetype>(image.rowBytes());
    QByteArray rows(rowBytes * height, 0);
    for (int y = 0; y < height; ++y) {
        auto* row = reinterpret_cast<std::byte*>(rows.data()) + y * rowBytes + 1;
        interleaveRow(image, y, row);
        if (sampleBytes == 2) qToBigEndian<std::uint16_t>(row, 2 * width, row);
    }
    const QByteArray header = bigEndian(width) + bigEndian(height) + static_cast<char>(8 * sampleBytes) +
                              greyWithAlpha + QByteArray(3, 0);
    // qCompress puts the length in front of zlib's stream.
    return signature + chunk("IHDR", header) + chunk("IDAT", qCompress(rows).mid(4)) + chunk("IEND", {});
}

}  // namespace reticle
