#pragma once

#include "batch/file_outcome.hpp"
#include "batch/procedure.hpp"
#include "compute/pipeline/evaluator.hpp"

namespace reticle {

/// One input and where its results go. An empty output is not written.
struct JobFiles {
    QString input;
    /// The input is a folder of slices.
    bool isStack = false;
    QString image;
    QString table;
    /// A picture for checking the result by eye.
    QString overlay;
    bool overwrite = false;
    bool compress = false;
    /// The table is wanted, even if it is not saved.
    bool returnsTable = false;
};

struct JobResult {
    FileOutcome outcome;
    /// Null unless there is one, and it is wanted.
    std::shared_ptr<const Table> table;
};

/// A procedure applied to one input. Failures throw an Error that names the file.
class FileJob {
public:
    /// Opens the input, and refuses all that can be refused before any work. It needs no device.
    FileJob(JobFiles files, Procedure procedure);

    /// Of the largest image among the input and the steps' results.
    std::int64_t sampleCount() const;

    /// `evaluator` is called only if there is something to compute.
    JobResult run(const std::function<Evaluator&()>& evaluator) const;

private:
    void checkKeepsInput(const QString& output) const;
    JobResult computeAndSave(const std::function<Evaluator&()>& evaluator) const;
    void addAutoValues(FileOutcome& outcome, const Evaluator& evaluator) const;

    JobFiles files_;
    Procedure procedure_;
    Plan plan_;
};

/// The message of the exception being handled, which starts with the input's path or that of another file.
QString describeFailure(const QString& input);

}  // namespace reticle
