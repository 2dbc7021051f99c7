#include <QDir>
#include <QTemporaryDir>
#include <iostream>

#include "app/commands.hpp"
#include "app/interpret_option.hpp"
#include "io/image_file.hpp"
#include "io/pipeline_file.hpp"
#include "io/samples.hpp"
#include "ui/run_window.hpp"

namespace reticle {
namespace {

/// Qt aborts where it finds no display, so this has to be known before it starts.
bool hasDisplay() {
#if defined(Q_OS_UNIX) && !defined(Q_OS_MACOS)
    return !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                                qEnvironmentVariableIsEmpty);
#else
    return true;
#endif
}

void runSample(const std::string& device) {
    QTemporaryDir folder(QDir::temp().filePath("reticle-sample-XXXXXX"));
    if (!folder.isValid())
        throw FileError(QDir::tempPath(), "no folder can be made there. Set TMPDIR to another");
    const QString sample = folder.filePath("sample.tif");
    const QString pipeline = folder.filePath("pipeline.json");
    const std::string result = folder.filePath("result.tif").toStdString();
    saveImage(sample, *sampleImage());
    savePipeline(pipeline, samplePipeline());
    runCommand({.inputs = {sample.toStdString()},
                .pipeline = pipeline.toStdString(),
                .output = result,
                .device = device});
    folder.setAutoRemove(false);
    std::cout << "There is no display, so the sample ran without the window:\n  reticle run "
              << sample.toStdString() << " -p " << pipeline.toStdString() << " -o " << result
              << "\nThe result is " << result << '\n';
}

}  // namespace

int viewCommand(int argc, char** argv, const ViewOptions& options) {
    WindowOptions window{.deviceId = options.device.c_str()};
    for (const std::string& file : options.files) window.files.append(file.c_str());
    if (!options.pipeline.empty()) {
        window.pipeline = interpretOption("-p", options.pipeline,
                                          [&] { return resolvePipeline(options.pipeline.c_str()); });
    }
    if (hasDisplay()) return runWindow(argc, argv, window);

    if (!window.files.isEmpty() || window.pipeline) {
        throw UsageError(
            concat("there is no display to show \"",
                   options.files.empty() ? options.pipeline : options.files.front(),
                   "\" on. The subcommands run, info, ops and devices need none: see reticle --help"));
    }
    runSample(options.device.empty() ? "auto" : options.device);
    return 0;
}

}  // namespace reticle
