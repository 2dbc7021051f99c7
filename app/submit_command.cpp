#include <QDir>
#include <QJsonDocument>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <iostream>

#include "app/batch_console.hpp"
#include "app/run_options.hpp"
#include "batch/record.hpp"
#include "compute/base/text.hpp"
#include "io/file_error.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"

// The jobs get the batch as a file, and its path as an argument, so no shell ever reads a name.

namespace reticle {
namespace {

constexpr auto scriptName = "job.sh";
constexpr auto batchName = "batch.json";

void writeFile(const QString& path, const QByteArray& contents) {
    OutputFile file(path, false);
    file.write(contents.toStdString());
    file.commit();
}

struct Submission {
    QString id;
    /// With --wait, the job's own.
    int status;
};

Submission sbatch(const QDir& folder, QStringList options, const QStringList& taskOptions) {
    // Slurm runs a copy of the script, so the program and the batch need their full paths.
    options << "--parsable" << scriptName << QFileInfo("/proc/self/exe").canonicalFilePath() << "slurm-task"
            << folder.absoluteFilePath(batchName) << taskOptions;
    QProcess process;
    process.setWorkingDirectory(folder.path());
    process.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    process.start("sbatch", options);
    process.waitForFinished(-1);
    const QString id =
        QString(process.readAllStandardOutput()).trimmed().section('\n', -1).section(';', 0, 0);
    if (id.toLongLong() <= 0) throw Error("sbatch did not accept the batch, for the reason above");
    return {id, process.exitStatus() == QProcess::NormalExit ? process.exitCode() : 1};
}

void addOption(QStringList& options, const char* name, const std::string& value) {
    if (!value.empty()) options << concat(name, '=', value).c_str();
}

}  // namespace

int submitCommand(const SubmitOptions& options) {
    const BatchSpec spec = specOf(options.run);
    const SlurmOptions& slurm = options.slurm;
    checkOutputIsFolder(spec);
    if (hasNoOutput(spec))
        throw UsageError("there is nowhere to put the results. Add -o FOLDER or --table FILE");
    const std::size_t fileCount = Batch(spec).items().size();
    if (QStandardPaths::findExecutable("sbatch").isEmpty())
        throw Error("there is no sbatch here. Submit from a node of a Slurm cluster, or use `reticle run`");

    const QFileInfo stem(bookkeepingStem(spec));
    for (const QString& output : spec.outputFolders() + QStringList{stem.path()}) createFolder(output);
    recordRun(spec, {});
    QTemporaryDir folder(stem.absoluteFilePath() + "-slurm-XXXXXX");
    if (!folder.isValid()) throw FileError(stem.path(), "no folder can be made there. Choose another place");
    const auto jobs = static_cast<int>(std::min<std::size_t>(slurm.jobs, fileCount));
    QJsonObject json = specToJson(spec);
    json["jobs"] = jobs;
    writeFile(folder.filePath(batchName), QJsonDocument(json).toJson());
    writeFile(folder.filePath(scriptName), "#!/bin/sh\nexec \"$@\"\n");

    QStringList shared;
    addOption(shared, "--partition", slurm.partition);
    addOption(shared, "--account", slurm.account);
    addOption(shared, "--time", slurm.time);
    QStringList array{"--job-name=reticle", "--output=job-%a.log", QString("--array=0-%1").arg(jobs - 1)};
    addOption(array, "--gres", slurm.gpus.empty() ? "" : "gpu:" + slurm.gpus);
    for (const std::string& option : slurm.extra) array << option.c_str();
    const QString arrayId = sbatch(folder.path(), shared + array, {}).id;
    folder.setAutoRemove(false);
    std::cout << concat("Submitted ", fileCount, " files as job array ", arrayId.toStdString(), " of ", jobs,
                        ". The logs go to ", folder.path().toStdString(), '\n')
              << std::flush;

    // It also follows jobs that failed, so that the summary lists the files that they left.
    QStringList merge{"--job-name=reticle-merge", "--output=merge.log", "--dependency=afterany:" + arrayId};
    if (slurm.waits) merge << "--wait";
    try {
        const Submission merging = sbatch(folder.path(), shared + merge, {"--merge"});
        std::cout << "Job " << merging.id.toStdString() << (slurm.waits ? " merged" : " merges")
                  << " the tables\n";
        return merging.status == 0 ? 0 : 1;
    } catch (const Error&) {
        throw Error(
            "sbatch did not accept the job that merges the tables, for the reason above. Once the array has "
            "ended, merge them with `reticle run --resume` and the same inputs, steps and outputs");
    }
}

int taskCommand(const TaskOptions& options) {
    QFile file(options.file.c_str());
    openInputFile(file);
    const QJsonObject json = QJsonDocument::fromJson(file.readAll()).object();
    BatchSpec spec = specFromJson(json);
    // Slurm may stop a job and start it again.
    spec.resume = true;
    if (!options.merge)
        spec.shard =
            parseShard(concat(qgetenv("SLURM_ARRAY_TASK_ID").toStdString(), '/', json["jobs"].toInt()));

    Batch batch(spec);
    BatchConsole console(batch);
    if (options.merge) {
        console.collect();
        batch.saveTables();
    } else {
        console.process();
    }
    return console.exitStatus();
}

}  // namespace reticle
