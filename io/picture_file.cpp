#include "io/picture_file.hpp"

#include <QFileInfo>
#include <QMimeDatabase>

#include "compute/base/module.hpp"
#include "compute/image/host_image.hpp"
#include "io/codecs/codecs.hpp"
#include "io/describe_image.hpp"
#include "io/file_error.hpp"
#include "io/grey_alpha_png.hpp"
#include "io/interleaving.hpp"
#include "io/output_file.hpp"

namespace reticle {
namespace {

struct WritableFormat {
    const char* suffix;
    const char* name;
    int maxSide;
    bool holdsU16 = false;
    bool holdsAlpha = false;
};

constexpr std::array<WritableFormat, 5> writableFormats{{{"png", "PNG", 1'000'000, true, true},
                                                         {"jpg", "JPEG", 65'500},
                                                         {"jpeg", "JPEG", 65'500},
                                                         {"bmp", "BMP", 1 << 20},
                                                         {"webp", "WebP", 16'383}}};
constexpr std::int64_t maxPixels = 1 << 30;
constexpr qint64 maxFileBytes = std::numeric_limits<int>::max();

const WritableFormat& formatOf(const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    return *std::ranges::find_if(writableFormats,
                                 [&](const WritableFormat& f) { return suffix == f.suffix; });
}

const Codecs& codecs() {
    try {
        static const Codecs* const loaded =
            loadModule<decltype(reticleCodecs)>("reticle-codecs", "reticleCodecs")();
        return *loaded;
    } catch (const Error& error) {
        throw Error(
            concat("formats other than TIFF need OpenCV's codecs, which did not load: ", error.what()));
    }
}

/// Where a channel lies within a pixel of `picture`.
int placeOf(int channel, const ImageInfo& info, const Picture& picture) {
    if (!info.dataChannels().contains(channel)) return picture.channels - 1;
    return info.roles.rgb ? 2 - channel : channel;
}

std::byte* sampleAt(const Picture& picture, int x, int y, int place) {
    const std::size_t pixel = static_cast<std::size_t>(y) * picture.width + x;
    return picture.samples.get() + (pixel * picture.channels + place) * bytesPerSample(picture.type);
}

class DecodedPicture final : public ImageSource {
public:
    DecodedPicture(const ImageInfo& info, Picture picture)
        : ImageSource(info), picture_(std::move(picture)) {}

    void read(const HostView& destination) const override {
        const Region& region = destination.region;
        for (int y = region.y.begin; y < region.y.end; ++y) {
            for (int channel = region.channels.begin; channel < region.channels.end; ++channel) {
                copyStrided(sampleAt(picture_, region.x.begin, y, placeOf(channel, info(), picture_)),
                            picture_.channels, destination.row({channel}, y), 1, region.x.size(),
                            bytesPerSample(picture_.type));
            }
        }
    }

private:
    Picture picture_;
};

/// OpenCV would return the first frame, and drop the others in silence.
bool isAnimatedPng(const QByteArray& file) {
    return file.startsWith("\x89PNG") && QByteArrayView(file)
                                             .first(std::max<qsizetype>(file.indexOf("IDAT"), 0))
                                             .contains(QByteArrayView("\0\0\0\10acTL", 8));
}

std::string whyUndecodable(const QByteArray& file) {
    const QMimeType found = QMimeDatabase().mimeTypeForData(file);
    const std::string kind = found.comment().toStdString();
    static const QStringList decodable{"image/png", "image/bmp", "image/webp", "image/jp2"};
    if (decodable.contains(found.name()) || found.inherits("image/x-portable-anymap")) {
        return concat("the ", kind, " is truncated or damaged. Copy or export it again");
    }
    return concat("is not an image that Reticle can read, or is damaged",
                  found.isDefault() ? "" : concat(" (it holds: ", kind, ')'),
                  ". Export it as TIFF, OME-TIFF or PNG");
}

}  // namespace

std::shared_ptr<ImageSource> decodePicture(QFile& file) {
    try {
        if (file.size() > maxFileBytes)
            throw Error("is not a TIFF, and other formats are read only up to 2 GB");
        // Mapped, so that a large file of the wrong kind is refused without being read.
        const uchar* mapped = file.map(0, file.size());
        const QByteArray bytes =
            mapped != nullptr ? QByteArray::fromRawData(reinterpret_cast<const char*>(mapped), file.size())
                              : file.readAll();
        if (isAnimatedPng(bytes))
            throw Error("is an animated PNG, which is not supported. Export it as a TIFF stack");
        Picture picture = codecs().decode(
            {reinterpret_cast<const uchar*>(bytes.data()), static_cast<std::size_t>(bytes.size())});
        if (!picture.samples) throw Error(whyUndecodable(bytes));

        const int channels = isGreyAlphaPng(bytes) ? 2 : picture.channels;
        const ImageInfo info{
            {picture.width, picture.height, channels}, picture.type, {channels >= 3, channels % 2 == 0}};
        return std::make_shared<DecodedPicture>(info, std::move(picture));
    } catch (const Error& error) {
        throw FileError(file.fileName(), error.what());
    }
}

QStringList pictureSuffixes() {
    QStringList suffixes;
    for (const WritableFormat& format : writableFormats) suffixes.append(format.suffix);
    return suffixes;
}

void checkFitsPicture(const QString& path, const ImageInfo& info) {
    const WritableFormat& format = formatOf(path);
    const auto refuse = [&](const std::string& limit, const char* remedy) {
        throw FileError(path, concat(format.name, " holds ", limit, ", but the image is ",
                                     describeImage(info), ". Save it as TIFF", remedy));
    };
    const Shape& shape = info.shape;
    if (info.type != SampleType::u8 && (info.type != SampleType::u16 || !format.holdsU16)) {
        refuse(format.holdsU16 ? "u8 or u16 samples" : "u8 samples",
               info.kind == ImageKind::intensity
                   ? ", add the step \"convert type=u8 scale=range\", or export the view from the window"
                   : ", which keeps every label. Up to 65,535 labels fit a PNG after the step \"convert "
                     "type=u16\"");
    }
    if (shape.slices > 1 || shape.frames > 1) refuse("one plane", ", or add a crop or project step");
    if (info.dataChannels().size() != (info.roles.rgb ? 3 : 1)) {
        refuse("grey or RGB", ", add a channel step, or export the view from the window");
    }
    if (info.roles.alpha && !format.holdsAlpha) refuse("no alpha", " or PNG");
    if (std::max(shape.width, shape.height) > format.maxSide ||
        std::int64_t{shape.width} * shape.height > maxPixels) {
        refuse(concat("up to ", format.maxSide, " pixels along a side and 2^30 in all"), "");
    }
}

void encodePicture(OutputFile& file, const ImageSource& image) {
    const ImageInfo& info = image.info();
    const std::shared_ptr<const HostImage> planes = HostImage::copyOf(image);
    if (info.shape.channels == 2) return file.write(encodeGreyAlphaPng(planes->view()).toStdString());

    const int sampleBytes = bytesPerSample(info.type);
    const Picture picture{
        info.shape.width, info.shape.height, info.shape.channels, info.type,
        std::make_unique_for_overwrite<std::byte[]>(info.region().sampleCount() * sampleBytes)};
    for (int y = 0; y < picture.height; ++y) {
        for (int channel = 0; channel < picture.channels; ++channel) {
            copyStrided(planes->view().row({channel}, y), 1,
                        sampleAt(picture, 0, y, placeOf(channel, info, picture)), picture.channels,
                        picture.width, sampleBytes);
        }
    }
    std::vector<unsigned char> encoded;
    try {
        encoded = codecs().encode(picture, formatOf(file.path()).suffix);
    } catch (const Error& error) {
        throw FileError(file.path(), error.what());
    }
    file.write(encoded.data(), encoded.size());
}

}  // namespace reticle
