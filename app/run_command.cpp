#include <QFileInfo>
#include <iostream>

#include "app/commands.hpp"
#include "app/interpret_option.hpp"
#include "batch/file_job.hpp"
#include "compute/device/discovery.hpp"
#include "io/pipeline_file.hpp"
#include "io/table_file.hpp"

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

JobFiles filesOf(const RunOptions& options) {
    if (options.inputs.size() > 1) {
        throw UsageError(concat("run takes one input, but \"", options.inputs[1],
                                "\" is a second. A step needs quotes, as in -s \"median radius=2\""));
    }
    const std::string& input = options.inputs.front();
    if (!options.stack && QFileInfo(input.c_str()).isDir()) {
        throw UsageError(input + ": is a folder. Add --stack to read its images as one stack");
    }
    return {input.c_str(),         options.stack,     options.output.c_str(),
            options.table.c_str(), options.overwrite, options.compress};
}

}  // namespace

void runCommand(const RunOptions& options) {
    const Procedure procedure = procedureOf(options);
    const FileJob job(filesOf(options), procedure);
    const bool printsTable = options.output.empty() && options.table.empty();
    if (printsTable && !job.makesTable())
        throw UsageError("there is nowhere to put the result. Add -o OUT.tif");

    std::unique_ptr<Device> device;
    if (options.device != "auto")
        device = interpretOption("--device", options.device, [&] { return openDevice(options.device); });
    std::optional<Evaluator> evaluator;
    const std::shared_ptr<const Table> table = job.run([&]() -> Evaluator& {
        if (!device) device = openDevice(options.device);
        return evaluator ? *evaluator : evaluator.emplace(*device);
    });
    if (printsTable) std::cout << formatTable(*table);
}

}  // namespace reticle
