#include "batch/batch.hpp"

#include <QDateTime>
#include <QDir>

#include "batch/batch_tables.hpp"
#include "batch/file_job.hpp"
#include "batch/record.hpp"
#include "compute/base/stopwatch.hpp"
#include "compute/base/text.hpp"
#include "io/image_file.hpp"
#include "io/output_file.hpp"
#include "io/pipeline_file.hpp"
#include "io/table_file.hpp"

namespace reticle {
namespace {

/// Enough for a few results and the scratch memory of a step, so that a lane seldom needs tiles.
constexpr std::int64_t laneBytesPerSample = 32;

QStringList nonEmpty(QStringList paths) {
    paths.removeAll(QString());
    return paths;
}

QStringList outputsOf(const BatchItem& item) {
    return nonEmpty({item.image, item.overlay});
}

QStringList tablesOf(const BatchSpec& spec) {
    return nonEmpty({resolvedPath(spec.table), resolvedPath(spec.summary)});
}

/// The time of the last change of status shows a file that was replaced by one with the same date.
Hash stampOf(const QFileInfo& file, Hash previous) {
    return hashText(
        concat(file.absoluteFilePath().toStdString(), '\n', file.size(), ' ',
               file.lastModified().toMSecsSinceEpoch(), ' ', file.metadataChangeTime().toMSecsSinceEpoch()),
        previous);
}

Hash outputStampOf(const BatchItem& item) {
    Hash stamp = 0;
    for (const QString& output : outputsOf(item)) stamp = stampOf(QFileInfo(output), stamp);
    return stamp;
}

bool countsRows(const BatchSpec& spec) {
    return !spec.table.isEmpty() || !spec.summary.isEmpty();
}

Hash settingsOf(const BatchSpec& spec) {
    const Procedure& procedure = spec.procedure;
    return hashText(concat(programVersion(), pipelineToJson(procedure.steps()).toStdString(),
                           procedure.calibration ? formatStep(*procedure.calibration) : "",
                           spec.compress ? " compressed" : "", countsRows(spec) ? " counted" : "",
                           spec.table.isEmpty() ? "" : " tabled"));
}

}  // namespace

void createFolder(const QString& path) {
    if (!QDir().mkpath(path)) throw FileError(path, "the folder cannot be created. Choose another place");
}

Batch::Batch(BatchSpec spec)
    : spec_(std::move(spec)), listing_(listBatch(spec_)), journal_(spec_), settings_(settingsOf(spec_)) {
    checkProcedure();
    std::erase_if(listing_.items, [&](const BatchItem& item) { return !spec_.shard.takes(item.name); });
    entries_.resize(items().size());

    for (const QString& folder : spec_.outputFolders()) {
        if (QFileInfo(folder).isFile())
            throw FileError(folder,
                            "is a file, but a batch needs a folder for its results. Choose another name");
    }
    for (const QString& table : tablesOf(spec_)) checkCanCreate(table);
    for (const BatchItem& item : items()) {
        for (const QString& output : outputsOf(item)) checkCanCreate(output);
    }
}

void Batch::checkProcedure() const {
    if (!spec_.table.isEmpty() && !spec_.procedure.makesTable())
        throw UsageError(
            "there is no table to save: no step makes a table. Add one that does, such as measure");

    // Steps that suit some inputs fail on the others one by one. If they suit none, the steps are at fault.
    QString firstRefusal;
    for (const BatchItem& item : items()) {
        try {
            const FileJob job({item.path, spec_.areStacks}, spec_.procedure);
            return;
        } catch (const UsageError& error) {
            if (firstRefusal.isEmpty()) firstRefusal = error.what();
        } catch (const std::exception&) {
            // It is reported in its turn.
            continue;
        }
    }
    if (!firstRefusal.isEmpty()) throw UsageError(firstRefusal.toStdString());
}

void Batch::checkCanCreate(const QString& output) const {
    const QFileInfo file(output);
    if (file.isFile() && !mayReplace(output) && journal_.hasClaimed(output)) {
        throw FileError(output,
                        "already exists, from an earlier run. Finish that with --resume, or start again with "
                        "--overwrite");
    }
    if (file.dir().exists()) checkCanWrite(output, mayReplace(output));
}

bool Batch::mayReplace(const QString& output) const {
    return spec_.overwrite || (spec_.resume && journal_.hasClaimed(output));
}

quint64 Batch::fingerprintOf(const BatchItem& item) const {
    Hash hash = stampOf(QFileInfo(resolvedPath(item.path)), settings_);
    if (spec_.areStacks) {
        for (const QFileInfo& slice : QDir(resolvedPath(item.path)).entryInfoList(QDir::Files, QDir::Name))
            hash = stampOf(slice, hash);
    }
    return hashText(outputsOf(item).join('\n').toStdString(), hash);
}

std::optional<JournalEntry> Batch::earlierEntry(const BatchItem& item) const {
    std::optional<JournalEntry> failure;
    for (const JournalEntry& entry : journal_.find(fingerprintOf(item))) {
        if (!entry.outcome.hasFailed() && entry.outputStamp == outputStampOf(item)) return entry;
        if (entry.outcome.hasFailed() && !failure) failure = entry;
    }
    return failure;
}

void Batch::process(BatchControl& control, BatchObserver& observer) {
    const bool needsDevice =
        !spec_.overlayFolder.isEmpty() || std::ranges::any_of(spec_.procedure.steps(), &Step::enabled);
    Lanes lanes(needsDevice ? std::optional(spec_.device) : std::nullopt, spec_.memoryLimit, control);
    for (const QString& folder : spec_.outputFolders()) createFolder(folder);
    for (const QString& table : tablesOf(spec_)) createFolder(QFileInfo(table).path());
    journal_.open(spec_.overwrite && !spec_.resume);
    if (spec_.overwrite) {
        // A run that resumes this one may replace them too.
        QStringList outputs = tablesOf(spec_);
        for (const BatchItem& item : items()) outputs << outputsOf(item);
        outputs.removeIf([](const QString& output) { return !QFileInfo::exists(output); });
        journal_.claim(outputs);
    }
    recordRun(spec_, lanes.devices());

    std::vector<std::size_t> waiting;
    for (std::size_t index = 0; index < items().size(); ++index) {
        const std::optional<JournalEntry> entry = spec_.resume ? earlierEntry(items()[index]) : std::nullopt;
        if (entry && !entry->outcome.hasFailed()) {
            entries_[index] = *entry;
            observer.fileEnded(index, entry->outcome, true);
        } else {
            waiting.push_back(index);
        }
    }
    lanes.run(waiting,
              [&](std::size_t index, const Lane& lane) { return processFile(index, lane, observer); });
    if (control.isCancelled()) throw Cancelled();
}

bool Batch::processFile(std::size_t index, const Lane& lane, BatchObserver& observer) {
    const BatchItem& item = items()[index];
    const QStringList outputs = outputsOf(item);
    const Stopwatch stopwatch;
    JournalEntry entry{.fingerprint = fingerprintOf(item)};
    const bool replaces = std::ranges::any_of(outputs, [&](const QString& path) { return mayReplace(path); });
    journal_.claim(outputs);
    std::string rows;
    try {
        for (const QString& output : outputs) createFolder(QFileInfo(output).path());
        const FileJob job({.input = item.path,
                           .isStack = spec_.areStacks,
                           .image = item.image,
                           .overlay = item.overlay,
                           .overwrite = replaces,
                           .compress = spec_.compress,
                           .returnsTable = countsRows(spec_)},
                          spec_.procedure);
        const bool isLarge = std::cmp_greater(job.sampleCount() * laneBytesPerSample, lane.memoryBudget);
        if (lane.device != nullptr && !lane.isAlone && isLarge) return false;
        {
            const std::scoped_lock lock(observerMutex_);
            observer.fileStarted(index);
        }
        // Nothing of one file is of use for the next, so each gets an empty cache.
        std::optional<Evaluator> evaluator;
        if (lane.device != nullptr) evaluator.emplace(*lane.device, lane.memoryBudget);
        if (evaluator && lane.isAlone && spec_.memoryLimit > 0) evaluator->enforceBudget();
        const JobResult result = job.run([&]() -> Evaluator& { return evaluator.value(); });
        entry.outcome = result.outcome;
        if (!spec_.table.isEmpty()) {
            for (const Column& column : result.table->columns) entry.columns << column.name.c_str();
            rows = journalRows(*result.table);
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const OutOfDeviceMemory&) {
        if (!lane.isAlone) return false;
        entry.outcome = {describeFailure(item.path)};
    } catch (const std::exception&) {
        entry.outcome = {describeFailure(item.path)};
    }
    entry.outcome.seconds = stopwatch.seconds();
    entry.outputStamp = outputStampOf(item);
    journal_.append(entry, rows);

    const std::scoped_lock lock(observerMutex_);
    // Equal lists share their memory.
    if (entry.columns == lastColumns_) entry.columns = lastColumns_;
    lastColumns_ = entry.columns;
    entries_[index] = entry;
    observer.fileEnded(index, entry.outcome, false);
    return true;
}

void Batch::collect(BatchObserver& observer) {
    journal_.open(false);
    for (std::size_t index = 0; index < items().size(); ++index) {
        const BatchItem& item = items()[index];
        const FileOutcome missed{item.path +
                                 ": no job finished it. See the jobs' logs, then resume the batch"};
        entries_[index] = earlierEntry(item).value_or(JournalEntry{.outcome = missed});
        observer.fileEnded(index, entries_[index].outcome, false);
    }
}

void Batch::saveTables() {
    QStringList names;
    for (const BatchItem& item : items()) names << item.name;
    journal_.claim(tablesOf(spec_));
    if (!spec_.table.isEmpty())
        saveCombinedTable(spec_.table, names, entries_, mayReplace(resolvedPath(spec_.table)));
    if (!spec_.summary.isEmpty())
        saveTable(spec_.summary, summaryTable(names, entries_), mayReplace(resolvedPath(spec_.summary)));
}

}  // namespace reticle
