#pragma once

#include <QFile>
#include <QHash>
#include <QSet>
#include <memory>
#include <mutex>

#include "batch/batch_spec.hpp"
#include "batch/file_outcome.hpp"

namespace reticle {

/// One input's result, as the journal keeps it.
struct JournalEntry {
    /// Of the input and of all that decides its results.
    quint64 fingerprint = 0;
    /// Of the outputs as they were written.
    quint64 outputStamp = 0;
    FileOutcome outcome;
    /// Of its table.
    QStringList columns;

    /// Where the table's rows lie.
    QString file;
    qint64 rowsOffset = 0;
    qint64 rowsSize = 0;
};

/// A hidden file beside a batch's results, to which each input's result is appended. The tables are put
/// together from it, which keeps memory flat and lets a run that broke off at any moment be resumed. Each
/// shard writes its own, and reads all. Any thread may append. Failures throw a FileError.
class Journal {
public:
    /// Reads what earlier runs have left, and writes nothing.
    explicit Journal(const BatchSpec& spec);

    /// The entries of earlier runs, the latest first.
    QList<JournalEntry> find(quint64 fingerprint) const { return entries_.values(fingerprint); }
    /// Whether an earlier run set out to write this file.
    bool hasClaimed(const QString& output) const { return claimed_.contains(output); }

    /// Comes before the two below. Refuses if another run is using the journal.
    void open(bool discardsEarlierRuns);
    /// Call it before writing the outputs.
    void claim(const QStringList& outputs);
    void append(JournalEntry& entry, std::string_view rows);

    static QByteArray rowsOf(const JournalEntry& entry);

private:
    /// Returns the size of the part that is intact.
    qint64 read(const QString& path);
    void write(const QStringList& claims, JournalEntry& entry, std::string_view rows);

    QMultiHash<quint64, JournalEntry> entries_;
    QSet<QString> claimed_;
    std::mutex mutex_;
    QFile file_;
    qint64 intactSize_ = 0;
};

}  // namespace reticle
