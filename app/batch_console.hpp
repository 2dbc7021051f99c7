#pragma once

#include "batch/batch.hpp"
#include "batch/progress.hpp"
#include "compute/base/stopwatch.hpp"

namespace reticle {

/// Shows a batch on standard error: a bar on a terminal, and otherwise a line for each file.
class BatchConsole final : public BatchObserver {
public:
    explicit BatchConsole(Batch& batch);

    /// Returns false if Ctrl+C or a termination signal stopped it.
    bool process();
    void collect();

    int exitStatus() const;

private:
    void fileEnded(std::size_t index, const FileOutcome& outcome, bool isKept) override;
    void drawBar();
    void reportTotals() const;
    void printLine(const QString& line) const;

    Batch& batch_;
    BatchProgress progress_;
    QStringList failures_;
    Stopwatch stopwatch_;
    double nextBarSeconds_ = 0;
    bool isTerminal_;
};

}  // namespace reticle
