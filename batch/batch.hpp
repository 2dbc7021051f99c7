#pragma once

#include "batch/journal.hpp"
#include "batch/lanes.hpp"
#include "batch/listing.hpp"

namespace reticle {

/// Hears of a batch's files by their index in items(). It is called from any thread, one call at a time.
class BatchObserver {
public:
    virtual ~BatchObserver() = default;

    virtual void fileStarted(std::size_t /*index*/) {}
    /// `isKept` says that an earlier run did the work.
    virtual void fileEnded(std::size_t index, const FileOutcome& outcome, bool isKept) = 0;
};

/// A procedure applied to many inputs, for the window and the command line. Each object runs once.
class Batch {
public:
    /// Finds the inputs, and throws an Error for all that can be refused before any work. It writes nothing.
    explicit Batch(BatchSpec spec);

    const Listing& listing() const { return listing_; }
    /// Those of this shard.
    const std::vector<BatchItem>& items() const { return listing_.items; }

    /// A file that fails is reported, and the others go on. Throws Cancelled, or an Error if none can go on.
    void process(BatchControl& control, BatchObserver& observer);

    /// In place of process(): takes what the shards have done. A file that none has reached has failed.
    void collect(BatchObserver& observer);

    /// Writes the table and the summary, after either of the two above.
    void saveTables();

private:
    void checkProcedure() const;
    void checkCanCreate(const QString& output) const;
    bool mayReplace(const QString& output) const;
    quint64 fingerprintOf(const BatchItem& item) const;
    std::optional<JournalEntry> earlierEntry(const BatchItem& item) const;
    bool processFile(std::size_t index, const Lane& lane, BatchObserver& observer);

    BatchSpec spec_;
    Listing listing_;
    Journal journal_;
    /// Of all that decides the results, apart from the inputs.
    Hash settings_;
    /// One for each item.
    std::vector<JournalEntry> entries_;
    QStringList lastColumns_;
    std::mutex observerMutex_;
};

/// Makes the folder and those above it. Throws a FileError.
void createFolder(const QString& path);

}  // namespace reticle
