#pragma once

#include <QString>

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
    bool overwrite = false;
    bool compress = false;
};

/// A procedure applied to one input. Failures throw an Error that names the file.
class FileJob {
public:
    /// Opens the input, and refuses all that can be refused before any work. It needs no device.
    FileJob(JobFiles files, Procedure procedure);

    bool makesTable() const { return plan_.lastTable() != nullptr; }

    /// Returns the table, unless there is none or only the image was asked for. `evaluator` is called only if
    /// there is something to compute.
    std::shared_ptr<const Table> run(const std::function<Evaluator&()>& evaluator) const;

private:
    void checkKeepsInput(const QString& output) const;

    JobFiles files_;
    Procedure procedure_;
    Plan plan_;
};

}  // namespace reticle
