#include "ui/batch/batch_queue.hpp"

#include <QRegularExpression>

#include "ui/model/tasks.hpp"
#include "ui/model/wording.hpp"
#include "ui/theme.hpp"

namespace reticle {

BatchQueue::~BatchQueue() {
    if (control_) control_->cancel();
}

void BatchQueue::start(const BatchSpec& spec) {
    if (state_ != State::idle) return;
    thread_ = {};
    state_ = State::preparing;
    control_ = std::make_unique<BatchControl>();
    thread_ = std::jthread([this, spec] { run(spec); });
    emit changed();
}

void BatchQueue::retry() {
    BatchSpec again = spec_;
    again.resume = true;
    start(again);
}

void BatchQueue::setPaused(bool isPaused) {
    if (state_ != (isPaused ? State::running : State::paused)) return;
    earlierSeconds_ = activeSeconds();
    stopwatch_ = {};
    state_ = isPaused ? State::paused : State::running;
    control_->setPaused(isPaused);
    emit changed();
}

void BatchQueue::cancel() {
    if (state_ == State::idle) return;
    state_ = State::cancelling;
    control_->cancel();
    emit changed();
}

bool BatchQueue::canRetry() const {
    return state_ == State::idle && (progress_.failed > 0 || !failure_.isEmpty());
}

QString BatchQueue::statusText() const {
    QStringList parts{tr("%1 of %2 done").arg(progress_.ended - progress_.failed).arg(progress_.total)};
    if (progress_.failed > 0) parts << tr("%1 failed").arg(progress_.failed);
    if (skipped_ > 0) parts << tr("%1 skipped (hidden, or not images)").arg(skipped_);
    if (leavesOutResults_) parts << tr("Earlier results left out");
    const QString left = progress_.timeLeft(activeSeconds());
    if (state_ == State::running && !left.isEmpty()) parts << tr("%1 left").arg(left);
    if (state_ == State::paused) parts << tr("Paused");
    if (state_ == State::cancelling) parts << tr("Cancelling…");
    if (state_ == State::idle)
        parts << (failure_.isEmpty() ? tr("Finished in %1").arg(roughDuration(earlierSeconds_)) : failure_);
    return parts.join(" · ");
}

int BatchQueue::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int BatchQueue::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : columnTotal;
}

QVariant BatchQueue::data(const QModelIndex& index, int role) const {
    const Row& row = rows_[index.row()];
    if (role == Qt::DisplayRole) return textOf(row, index.column());
    if (role == Qt::ToolTipRole)
        return asRichText(row.outcome.hasFailed() ? row.outcome.error : row.item.path);
    if (role == Qt::ForegroundRole && row.outcome.hasFailed()) return errorColor();
    if (role == Qt::ForegroundRole && row.state == Row::State::waiting) return mutedColor();
    return {};
}

QVariant BatchQueue::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
    return QStringList{tr("File"), tr("State"), tr("Time"), tr("Objects"), tr("Error")}.value(section);
}

void BatchQueue::run(const BatchSpec& spec) {
    std::optional<Batch> batch;
    try {
        batch.emplace(spec);
    } catch (const std::exception& error) {
        // The window has no options to name.
        const QRegularExpression adviceOnOptions(R"(\. [A-Z][^/]* --overwrite$)");
        return post(
            [this, reason = messageOf(error).replace(adviceOnOptions, tr(". Choose another folder"))] {
                state_ = State::idle;
                emit refused(reason);
            });
    }
    post([this, spec, listing = batch->listing()] { begin(spec, listing); });
    QString failure;
    try {
        batch->process(*control_, *this);
        batch->saveTables();
    } catch (const Cancelled&) {
        failure = tr("Cancelled");
    } catch (const std::exception& error) {
        failure = messageOf(error);
    }
    batch.reset();
    post([this, failure] { end(failure); });
}

void BatchQueue::fileStarted(std::size_t index) {
    post([this, index] {
        rows_[index].state = Row::State::running;
        showRows(index, index);
    });
}

void BatchQueue::fileEnded(std::size_t index, const FileOutcome& outcome, bool isKept) {
    post([=, this] {
        rows_[index].state = Row::State::ended;
        rows_[index].outcome = outcome;
        progress_.count(outcome, isKept);
        showRows(index, index);
    });
}

void BatchQueue::post(const std::function<void()>& change) {
    const auto apply = [this, change] {
        change();
        emit changed();
    };
    QMetaObject::invokeMethod(this, apply, Qt::QueuedConnection);
}

void BatchQueue::begin(const BatchSpec& spec, const Listing& listing) {
    beginResetModel();
    spec_ = spec;
    rows_.clear();
    for (const BatchItem& item : listing.items) rows_.push_back({item});
    progress_ = {rows_.size()};
    skipped_ = listing.skipped;
    leavesOutResults_ = !listing.resultFolders.isEmpty();
    earlierSeconds_ = 0;
    stopwatch_ = {};
    if (state_ == State::preparing) state_ = State::running;
    endResetModel();
    emit started();
}

void BatchQueue::end(const QString& failure) {
    earlierSeconds_ = activeSeconds();
    failure_ = failure;
    state_ = State::idle;
    for (Row& row : rows_) {
        if (row.state == Row::State::running) row.state = Row::State::waiting;
    }
    showRows(0, rows_.size() - 1);
}

void BatchQueue::showRows(std::size_t first, std::size_t last) {
    emit dataChanged(index(static_cast<int>(first), 0), index(static_cast<int>(last), columnTotal - 1));
}

QString BatchQueue::textOf(const Row& row, int column) const {
    const FileOutcome& outcome = row.outcome;
    if (column == fileColumn) return row.item.name;
    if (column == stateColumn) {
        if (row.state == Row::State::ended) return outcome.hasFailed() ? tr("Failed") : tr("Done");
        if (row.state == Row::State::running) return tr("Running");
        return state_ == State::idle ? tr("Not run") : tr("Waiting");
    }
    if (row.state != Row::State::ended) return {};
    if (column == timeColumn) return durationText(outcome.seconds);
    if (column == objectsColumn) return outcome.objects < 0 ? QString() : QString::number(outcome.objects);
    return QString(outcome.error).remove(row.item.path + ": ").simplified();
}

double BatchQueue::activeSeconds() const {
    return earlierSeconds_ + (state_ == State::paused ? 0 : stopwatch_.seconds());
}

}  // namespace reticle
