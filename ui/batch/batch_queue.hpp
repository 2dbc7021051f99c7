#pragma once

#include <QAbstractTableModel>
#include <thread>

#include "batch/batch.hpp"
#include "batch/progress.hpp"
#include "compute/base/stopwatch.hpp"

namespace reticle {

/// Runs one batch at a time off the GUI thread, and has a row for each of its files.
class BatchQueue : public QAbstractTableModel, private BatchObserver {
    Q_OBJECT

public:
    enum class State { idle, preparing, running, paused, cancelling };
    enum Column { fileColumn, stateColumn, timeColumn, objectsColumn, errorColumn, columnTotal };

    using QAbstractTableModel::QAbstractTableModel;
    /// Cancels the batch, and waits for that.
    ~BatchQueue() override;

    /// Only while idle. Either started() or refused() follows.
    void start(const BatchSpec& spec);
    /// Runs the files that failed or were not reached.
    void retry();
    void setPaused(bool isPaused);
    void cancel();

    State state() const { return state_; }
    bool canRetry() const;
    /// Of the batch that the rows belong to.
    const BatchSpec& spec() const { return spec_; }
    const BatchProgress& progress() const { return progress_; }
    const QString& pathAt(int row) const { return rows_[row].item.path; }
    /// How far the batch is and how long it will take, or how it ended.
    QString statusText() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void started();
    /// Nothing was done, and the rows are as they were.
    void refused(const QString& reason);
    void changed();

private:
    struct Row {
        enum class State { waiting, running, ended };

        BatchItem item;
        State state = State::waiting;
        FileOutcome outcome;
    };

    // These four run on the batch's threads.
    void run(const BatchSpec& spec);
    void fileStarted(std::size_t index) override;
    void fileEnded(std::size_t index, const FileOutcome& outcome, bool isKept) override;
    void post(const std::function<void()>& change);

    void begin(const BatchSpec& spec, const Listing& listing);
    void end(const QString& failure);
    void showRows(std::size_t first, std::size_t last);
    QString textOf(const Row& row, int column) const;
    double activeSeconds() const;

    State state_ = State::idle;
    BatchSpec spec_;
    std::vector<Row> rows_;
    BatchProgress progress_;
    int skipped_ = 0;
    bool leavesOutResults_ = false;
    /// Why the tables were not written; empty if they were.
    QString failure_;
    /// The time before the last pause, and since.
    double earlierSeconds_ = 0;
    Stopwatch stopwatch_;
    std::unique_ptr<BatchControl> control_;
    std::jthread thread_;
};

}  // namespace reticle
