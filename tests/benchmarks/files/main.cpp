// Times reading and writing TIFF beside tifffile. Usage: reticle-bench-files [PYTHON]

#include <sys/resource.h>

#include <QFileInfo>
#include <QProcess>
#include <QTemporaryDir>
#include <cstdio>
#include <cstring>

#include "compute/base/stopwatch.hpp"
#include "compute/image/host_image.hpp"
#include "io/describe_image.hpp"
#include "io/image_file.hpp"
#include "io/synthetic_field.hpp"

namespace reticle {
namespace {

constexpr int repeats = 5;

std::size_t bytesOf(const ImageInfo& info) {
    return info.region().sampleCount() * bytesPerSample(info.type);
}

/// Blobs with camera noise, which compress as a micrograph does.
std::shared_ptr<HostImage> micrograph(const ImageInfo& info) {
    const double gain = info.type == SampleType::u8 ? 0.05 : 1;
    SyntheticField field(info.shape.width, info.shape.height, 1);
    field.addBackground(300 * gain, 400 * gain);
    for (Blob blob : field.scatter(100, 20, 40, 1)) {
        blob.brightness = 3000 * gain;
        field.add(blob);
    }
    auto image = std::make_shared<HostImage>(info);
    for (std::int64_t plane = 0; plane < info.region().planeCount(); ++plane) {
        field.expose(image->view(), info.region().plane(plane), gain, 2);
    }
    return image;
}

double medianOf(const std::function<double()>& measure) {
    std::array<double, repeats> seconds{};
    std::ranges::generate(seconds, measure);
    std::ranges::sort(seconds);
    return seconds[repeats / 2];
}

double secondsToWrite(const QString& path, const HostImage& image, bool compress) {
    QFile::remove(path);
    const Stopwatch stopwatch;
    saveImage(path, image, {.compress = compress});
    return stopwatch.seconds();
}

double secondsToRead(const QString& path, const HostImage& expected) {
    const Stopwatch stopwatch;
    const auto image = HostImage::copyOf(*openImage(path));
    const double seconds = stopwatch.seconds();
    if (image->info().shape != expected.info().shape ||
        std::memcmp(image->data(), expected.data(), bytesOf(expected.info())) != 0) {
        throw FileError(path, "differs from what was written");
    }
    return seconds;
}

/// Both sides read the file that tifffile made from ours.
void compare(const QString& python, const HostImage& image, bool compress) {
    const QTemporaryDir folder;
    const QString ours = folder.filePath("ours.tif");
    const QString theirs = folder.filePath("theirs.tif");
    const double write = medianOf([&] { return secondsToWrite(ours, image, compress); });

    QProcess peer;
    peer.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    peer.start(python, {PEER_SCRIPT, ours, theirs, compress ? "zlib" : "none", QString::number(repeats)});
    peer.waitForFinished(-1);
    const QByteArrayList times = peer.readAllStandardOutput().simplified().split(' ');
    if (times.size() != 2) throw Error("tifffile did not run. Name a Python that has it, and imagecodecs");
    const double read = medianOf([&] { return secondsToRead(theirs, image); });

    std::printf("| %s | %s | %.1f | %.1f | %.2f× | %.1f | %.1f | %.2f× | %.2f |\n",
                describeImage(image.info()).c_str(), compress ? "deflate" : "none", read * 1e3,
                times[0].toDouble() * 1e3, times[0].toDouble() / read, write * 1e3, times[1].toDouble() * 1e3,
                times[1].toDouble() / write,
                static_cast<double>(QFileInfo(ours).size()) / static_cast<double>(QFileInfo(theirs).size()));
}

void compareAll(const QString& python) {
    std::puts(
        "| Image | Compression | Read, ms | tifffile | Ratio | Write, ms | tifffile | Ratio | File size "
        "ratio |\n"
        "|---|---|---|---|---|---|---|---|---|");
    std::size_t largest = 0;
    for (const ImageInfo& info : {ImageInfo{{2048, 2048}, SampleType::u16},
                                  {{4096, 4096, 3}, SampleType::u8, {.rgb = true}},
                                  {{512, 512, 1, 128}, SampleType::u16}}) {
        const auto image = micrograph(info);
        largest = std::max(largest, bytesOf(info));
        for (const bool compress : {false, true}) compare(python, *image, compress);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    std::printf("\nPeak memory: %s, of which the largest image and the one read back are %s.\n",
                formatBytes(static_cast<double>(usage.ru_maxrss) * 1024).c_str(),
                formatBytes(2.0 * static_cast<double>(largest)).c_str());
}

}  // namespace
}  // namespace reticle

int main(int argc, char** argv) {
    try {
        reticle::compareAll(argc > 1 ? argv[1] : "python3");
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
