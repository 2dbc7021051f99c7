#include <QDir>
#include <QTemporaryDir>
#include <iostream>

#include "app/batch_console.hpp"
#include "app/interpret_option.hpp"
#include "app/run_options.hpp"
#include "batch/batch_tables.hpp"
#include "batch/file_job.hpp"
#include "compute/device/discovery.hpp"
#include "io/file_error.hpp"
#include "io/output_file.hpp"
#include "io/table_file.hpp"

namespace reticle {
namespace {

/// A pattern such as *.tif may match just one file, which is a batch all the same if the options say so.
bool isBatch(const RunOptions& options) {
    const QString output = options.output.c_str();
    return options.inputs.size() > 1 ||
           (!options.stack && QFileInfo(options.inputs.front().c_str()).isDir()) || options.resume ||
           !options.shard.empty() || !options.format.empty() ||
           QDir::fromNativeSeparators(output).endsWith('/');
}

int runBatch(BatchSpec spec) {
    checkOutputIsFolder(spec);
    std::optional<QTemporaryDir> scratch;
    if (hasNoOutput(spec)) {
        if (spec.resume) throw UsageError("--resume needs the -o, --table or --summary of the run to finish");
        if (!scratch.emplace().isValid())
            throw FileError(QDir::tempPath(), "no folder can be made there. Set TMPDIR to another");
        spec.table = scratch->filePath("table.csv");
    }
    Batch batch(spec);
    BatchConsole console(batch);
    if (!console.process()) return console.exitStatus();
    batch.saveTables();
    if (QFile table(spec.table); scratch && table.open(QIODevice::ReadOnly)) {
        while (!table.atEnd()) std::cout << table.read(1 << 20).toStdString();
    }
    return console.exitStatus();
}

JobFiles filesOf(const BatchSpec& spec) {
    JobFiles files{.input = spec.inputs.front(),
                   .isStack = spec.areStacks,
                   .image = spec.imageFolder,
                   .table = spec.table,
                   .overwrite = spec.overwrite,
                   .compress = spec.compress,
                   .returnsTable = hasNoOutput(spec) || !spec.summary.isEmpty()};
    if (!spec.overlayFolder.isEmpty()) {
        const BatchSpec alone{
            .inputs = spec.inputs, .areStacks = spec.areStacks, .overlayFolder = spec.overlayFolder};
        files.overlay = listBatch(alone).items.front().overlay;
        createFolder(spec.overlayFolder);
    }
    if (!spec.summary.isEmpty()) {
        for (const QString& other : {files.input, files.image, files.table, files.overlay}) {
            if (!other.isEmpty() && isSameFile(spec.summary, other))
                throw UsageError(spec.summary.toStdString() +
                                 ": is the input or another output. Choose another name");
        }
        checkCanWrite(spec.summary, spec.overwrite);
    }
    return files;
}

JobResult runJob(const JobFiles& files, const BatchSpec& spec) {
    const FileJob job(files, spec.procedure);
    std::unique_ptr<Device> device;
    std::optional<Evaluator> evaluator;
    return job.run([&]() -> Evaluator& {
        if (!device) device = openDevice(spec.device == "all" ? "auto" : spec.device);
        if (!evaluator) evaluator.emplace(*device, spec.memoryLimit);
        if (spec.memoryLimit > 0) evaluator->enforceBudget();
        return *evaluator;
    });
}

void runFile(const BatchSpec& spec) {
    const JobFiles files = filesOf(spec);
    const auto summarize = [&](const FileOutcome& outcome) {
        if (spec.summary.isEmpty()) return;
        const QString name = QFileInfo(QDir::cleanPath(files.input)).fileName();
        saveTable(spec.summary, summaryTable({name}, {{.outcome = outcome}}), spec.overwrite);
    };
    JobResult result;
    try {
        result = runJob(files, spec);
    } catch (const UsageError&) {
        throw;
    } catch (const std::exception&) {
        summarize({describeFailure(files.input)});
        throw;
    }
    summarize(result.outcome);
    if (hasNoOutput(spec)) std::cout << formatTable(*result.table);
}

/// A device that was asked for by name and is missing is bad usage, whatever the inputs are.
std::unique_ptr<Device> openNamedDevice(const std::string& id) {
    if (id == "auto" || id == "all") return nullptr;
    return interpretOption("--device", id, [&] { return openDevice(id); });
}

}  // namespace

int runCommand(const RunOptions& options) {
    const BatchSpec spec = specOf(options);
    if (hasNoOutput(spec) && !spec.procedure.makesTable()) {
        throw UsageError(
            concat("there is nowhere to put the result. Add -o ", isBatch(options) ? "FOLDER" : "OUT.tif"));
    }
    // It stays open, so that the driver starts only once.
    const std::unique_ptr<Device> device = openNamedDevice(spec.device);
    if (isBatch(options)) return runBatch(spec);
    runFile(spec);
    return 0;
}

}  // namespace reticle
