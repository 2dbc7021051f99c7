#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <iostream>

#include "app/commands.hpp"
#include "io/describe_image.hpp"
#include "io/image_file.hpp"

namespace reticle {
namespace {

QJsonObject toJson(const ImageInfo& info) {
    const auto& [size, unit, frameInterval] = info.calibration;
    return {{"width", info.shape.width},
            {"height", info.shape.height},
            {"channels", info.shape.channels},
            {"slices", info.shape.slices},
            {"frames", info.shape.frames},
            {"type", nameOf(info.type).data()},
            {"kind", nameOf(info.kind)},
            {"rgb", info.roles.rgb},
            {"alpha", info.roles.alpha},
            {"pixel_size", QJsonArray{size[0], size[1], size[2]}},
            {"unit", unit.empty() ? "px" : unit.c_str()},
            {"frame_interval", frameInterval > 0 ? QJsonValue(frameInterval) : QJsonValue()}};
}

void print(const ImageInfo& info) {
    const auto& [size, unit, frameInterval] = info.calibration;
    const std::string depth = info.shape.slices > 1 ? concat(" × ", size[2]) : "";
    std::cout << "Image:       " << describeImage(info) << '\n';
    if (info.kind != ImageKind::intensity) std::cout << "Kind:        " << nameOf(info.kind) << '\n';
    std::cout << "Pixel size:  "
              << (unit.empty() ? "not calibrated" : concat(size[0], " × ", size[1], depth, ' ', unit))
              << '\n';
    if (frameInterval > 0) std::cout << concat("Frame step:  ", frameInterval, " s\n");
    std::cout << "In memory:   "
              << formatBytes(static_cast<double>(info.region().sampleCount()) * bytesPerSample(info.type))
              << '\n';
}

void printSteps(const QString& path) {
    try {
        for (const Step& step : embeddedPipeline(path).value_or(Pipeline())) {
            std::cout << "Made by:     " << formatStep(step) << '\n';
        }
    } catch (const FileError& error) {
        // The image itself is sound, as when a newer version saved it.
        std::cerr << "reticle: " << error.what() << '\n';
    }
}

}  // namespace

void infoCommand(const InfoOptions& options) {
    const QString path = options.file.c_str();
    const ImageInfo info = (options.stack ? openFolderAsStack(path) : openImage(path))->info();
    if (options.json) {
        std::cout << QJsonDocument(toJson(info)).toJson().toStdString();
        return;
    }
    print(info);
    if (!options.stack) printSteps(path);
}

}  // namespace reticle
