#include "app/run_options.hpp"

#include <QFileInfo>

#include "app/interpret_option.hpp"
#include "io/image_file.hpp"
#include "io/pipeline_file.hpp"

namespace reticle {
namespace {

Procedure procedureOf(const RunOptions& options) {
    Procedure procedure{.channel = options.channel};
    Pipeline& pipeline = procedure.pipeline;
    if (!options.pipeline.empty()) {
        pipeline = interpretOption("-p", options.pipeline,
                                   [&] { return resolvePipeline(options.pipeline.c_str()); });
    }
    for (const std::string& step : options.steps) {
        pipeline.push_back(interpretOption("-s", step, [&] { return parseStep(step); }));
    }
    for (const std::string& setting : options.settings) {
        interpretOption("--set", setting, [&] { applySetting(pipeline, setting); });
    }
    if (const auto& size = options.pixelSize) {
        procedure.calibration = interpretOption("--pixel-size", *size, [&] { return parsePixelSize(*size); });
    }
    return procedure;
}

QString formatOf(const std::string& text) {
    const QString suffix = QString(text.c_str()).toLower().section('.', -1).replace("tiff", "tif");
    if (writableSuffixes().contains(suffix)) return suffix;
    throw UsageError("it must be one of " + writableSuffixes().join(", ").toStdString());
}

}  // namespace

BatchSpec specOf(const RunOptions& options) {
    BatchSpec spec{.areStacks = options.stack,
                   .procedure = procedureOf(options),
                   .imageFolder = options.output.c_str(),
                   .compress = options.compress,
                   .overlayFolder = options.overlays.c_str(),
                   .table = options.table.c_str(),
                   .summary = options.summary.c_str(),
                   .overwrite = options.overwrite,
                   .resume = options.resume,
                   .device = options.device};
    for (const std::string& input : options.inputs) {
        spec.inputs << input.c_str();
        if (input.empty()) throw UsageError("an input's name is empty");
        const bool isParameter = spec.inputs.back().contains('=') && !hasImageSuffix(input.c_str());
        if (isParameter && !QFileInfo::exists(input.c_str())) {
            throw UsageError(concat("there is no input \"", input,
                                    "\". A step needs quotes, as in -s \"median radius=2\""));
        }
    }
    const auto interpret = [](const char* option, const std::string& text, auto& value, const auto& parse) {
        if (!text.empty()) value = interpretOption(option, text, [&] { return parse(text); });
    };
    interpret("--format", options.format, spec.format, formatOf);
    interpret("--shard", options.shard, spec.shard, parseShard);
    interpret("--memory-limit", options.memoryLimit, spec.memoryLimit, parseMemoryLimit);
    return spec;
}

void checkOutputIsFolder(const BatchSpec& spec) {
    if (!hasImageSuffix(spec.imageFolder) || QFileInfo(spec.imageFolder).isDir()) return;
    throw UsageError(spec.imageFolder.toStdString() +
                     ": a batch needs a folder for its results, not the name of an image. To read a folder's "
                     "images as one stack, add --stack");
}

bool hasNoOutput(const BatchSpec& spec) {
    return spec.outputFolders().isEmpty() && spec.table.isEmpty() && spec.summary.isEmpty();
}

}  // namespace reticle
