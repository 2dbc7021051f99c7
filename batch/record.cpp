#include "batch/record.hpp"

#include <QDateTime>
#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>

#include "io/image_file.hpp"
#include "io/output_file.hpp"

namespace reticle {
namespace {

constexpr auto stem = "reticle-batch";
constexpr auto resultsMark = ".reticle-results";

void markIfFreeOfImages(const QString& folder) {
    if (holdsOnlyResults(folder)) return;
    for (QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        if (hasImageSuffix(files.next())) return;
    }
    // Several shards may do this at once.
    QFile mark(QDir(folder).filePath(resultsMark));
    if (!mark.open(QIODevice::WriteOnly))
        throw FileError(folder, "cannot be written: " + mark.errorString().toStdString());
}

QStringList stemsOf(const BatchSpec& spec) {
    QStringList stems;
    for (const QString& folder : spec.outputFolders()) stems << QDir(folder).filePath(stem);
    if (stems.isEmpty()) stems << (spec.table.isEmpty() ? spec.summary : spec.table) + '.' + stem;
    return stems;
}

}  // namespace

std::string programVersion() {
    return RETICLE_VERSION;
}

void recordRun(const BatchSpec& spec, const std::vector<DeviceInfo>& devices) {
    QJsonArray used;
    for (const DeviceInfo& device : devices)
        used << QJsonObject{{"id", device.id.c_str()}, {"name", device.name.c_str()}};
    QJsonObject run = specToJson(spec);
    run["reticle"] = programVersion().c_str();
    run["started"] = QDateTime::currentDateTimeUtc().toString(Qt::ISODate);
    run["devices"] = used;

    for (const QString& folder : spec.outputFolders()) markIfFreeOfImages(folder);
    for (const QString& start : stemsOf(spec)) {
        QFile earlier(start + spec.shard.tag() + ".json");
        QJsonArray runs;
        if (earlier.open(QIODevice::ReadOnly)) runs = QJsonDocument::fromJson(earlier.readAll()).array();
        earlier.close();
        runs << run;
        OutputFile file(earlier.fileName(), true);
        file.write(QJsonDocument(runs).toJson().toStdString());
        file.commit();
    }
}

bool holdsRecord(const QString& folder) {
    return !QDir(folder).entryList({QString("*%1*.json").arg(stem)}, QDir::Files, QDir::Unsorted).isEmpty();
}

bool holdsOnlyResults(const QString& folder) {
    return QDir(folder).exists(resultsMark);
}

QString bookkeepingStem(const BatchSpec& spec) {
    return stemsOf(spec).front();
}

}  // namespace reticle
