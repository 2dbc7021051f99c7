#include "batch/journal.hpp"

#include <QDataStream>
#include <QDir>
#ifdef Q_OS_UNIX
#include <sys/file.h>
#endif

#include "batch/record.hpp"
#include "io/file_error.hpp"

// A record is a head, the head's hash, and the rows of a table. One with no fingerprint only makes claims.

namespace reticle {
namespace {

constexpr auto suffix = ".journal";
constexpr auto streamVersion = QDataStream::Qt_6_0;

/// Changes with the layout of a head, so that other layouts count as damaged.
quint64 checksumOf(const QByteArray& head) {
    return hashText({head.constData(), static_cast<std::size_t>(head.size())}, hashText("journal 1"));
}

template <class Visit>
void forEachField(JournalEntry& entry, const Visit& visit) {
    FileOutcome& outcome = entry.outcome;
    visit(entry.fingerprint, entry.outputStamp, entry.columns, entry.rowsSize, outcome.error, outcome.objects,
          outcome.seconds, outcome.pixelSize, outcome.unit, outcome.autoValues);
}

FileError failureOf(const QFile& file) {
    return {file.fileName(), "the batch's progress cannot be kept: " + file.errorString().toStdString() +
                                 ". Put that right, then resume the batch"};
}

}  // namespace

Journal::Journal(const BatchSpec& spec) {
    const QFileInfo stem(bookkeepingStem(spec));
    const QDir folder = stem.absoluteDir();
    const QString start = '.' + stem.fileName();
    file_.setFileName(folder.filePath(start + spec.shard.tag() + suffix));
    for (const QFileInfo& file : folder.entryInfoList({QString("*") + suffix}, QDir::Files | QDir::Hidden,
                                                      QDir::Time | QDir::Reversed)) {
        if (!file.fileName().startsWith(start)) continue;
        const qint64 size = read(file.filePath());
        if (file.filePath() == file_.fileName()) intactSize_ = size;
    }
}

qint64 Journal::read(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw failureOf(file);
    const qint64 size = file.size();
    QDataStream records(&file);
    records.setVersion(streamVersion);
    for (;;) {
        const qint64 start = file.pos();
        QByteArray head;
        quint64 checksum = 0;
        records >> head >> checksum;
        if (checksum != checksumOf(head)) return start;

        QDataStream fields(head);
        fields.setVersion(streamVersion);
        QStringList claims;
        JournalEntry entry{.file = path, .rowsOffset = file.pos()};
        forEachField(entry, [&](auto&... field) { ((fields >> claims) >> ... >> field); });
        const qint64 end = entry.rowsOffset + entry.rowsSize;
        if (end > size || !file.seek(end)) return start;
        for (const QString& claim : claims) claimed_ << claim;
        if (entry.fingerprint != 0) entries_.insert(entry.fingerprint, entry);
    }
}

void Journal::open(bool discardsEarlierRuns) {
    if (!file_.open(QIODevice::ReadWrite | QIODevice::Unbuffered)) throw failureOf(file_);
#ifdef Q_OS_UNIX
    // Unlike a lock file, this goes with the process, whichever way and on whichever machine that ends.
    if (flock(file_.handle(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        throw FileError(QFileInfo(file_).path(),
                        "another batch is writing its results here. Wait until it ends");
    }
#endif
    if (discardsEarlierRuns) intactSize_ = 0;
    if (!file_.resize(intactSize_)) throw failureOf(file_);
}

void Journal::claim(const QStringList& outputs) {
    JournalEntry none;
    if (!outputs.isEmpty()) write(outputs, none, {});
}

void Journal::append(JournalEntry& entry, std::string_view rows) {
    write({}, entry, rows);
}

void Journal::write(const QStringList& claims, JournalEntry& entry, std::string_view rows) {
    entry.rowsSize = std::ssize(rows);
    QByteArray head;
    QDataStream fields(&head, QIODevice::WriteOnly);
    fields.setVersion(streamVersion);
    forEachField(entry, [&](const auto&... field) { ((fields << claims) << ... << field); });
    QByteArray record;
    QDataStream whole(&record, QIODevice::WriteOnly);
    whole << head << checksumOf(head);
    record.append(QByteArrayView(rows));

    const std::scoped_lock lock(mutex_);
    if (!file_.seek(intactSize_) || file_.write(record) != record.size()) throw failureOf(file_);
    intactSize_ += record.size();
    entry.file = file_.fileName();
    entry.rowsOffset = intactSize_ - entry.rowsSize;
}

QByteArray Journal::rowsOf(const JournalEntry& entry) {
    if (entry.rowsSize == 0) return {};
    QFile file(entry.file);
    if (!file.open(QIODevice::ReadOnly) || !file.seek(entry.rowsOffset)) throw failureOf(file);
    const QByteArray rows = file.read(entry.rowsSize);
    if (rows.size() != entry.rowsSize) throw failureOf(file);
    return rows;
}

}  // namespace reticle
