#include "batch/batch_spec.hpp"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <cmath>

#include "io/pipeline_file.hpp"

namespace reticle {
namespace {

QString absolute(const QString& path) {
    return path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
}

}  // namespace

bool Shard::takes(const QString& name) const {
    // The low bits of this hash depend on too few of the text's.
    const Hash hash = hashText(name.toStdString());
    return std::cmp_equal((hash ^ hash >> 32U) % count, index);
}

QString Shard::tag() const {
    return count == 1 ? QString() : QString("-%1-of-%2").arg(index).arg(count);
}

QStringList BatchSpec::outputFolders() const {
    QStringList folders{imageFolder, overlayFolder};
    folders.removeAll(QString());
    folders.removeDuplicates();
    return folders;
}

QJsonObject specToJson(const BatchSpec& spec) {
    const Procedure& procedure = spec.procedure;
    QJsonArray inputs;
    for (const QString& input : spec.inputs) inputs << absolute(input);
    QJsonObject json{{"inputs", inputs},
                     {"stack", spec.areStacks},
                     {"pipeline", QJsonDocument::fromJson(pipelineToJson(procedure.pipeline)).object()},
                     {"output", absolute(spec.imageFolder)},
                     {"format", spec.format},
                     {"compress", spec.compress},
                     {"overlays", absolute(spec.overlayFolder)},
                     {"table", absolute(spec.table)},
                     {"summary", absolute(spec.summary)},
                     {"overwrite", spec.overwrite},
                     {"resume", spec.resume},
                     {"device", spec.device.c_str()},
                     {"memory_limit", static_cast<qint64>(spec.memoryLimit)}};
    if (procedure.channel) json["channel"] = *procedure.channel;
    if (procedure.calibration) json["calibration"] = formatStep(*procedure.calibration).c_str();
    return json;
}

BatchSpec specFromJson(const QJsonObject& json) {
    Procedure procedure{pipelineFromJson(QJsonDocument(json["pipeline"].toObject()).toJson())};
    if (json.contains("channel")) procedure.channel = json["channel"].toInt();
    if (json.contains("calibration"))
        procedure.calibration = parseStep(json["calibration"].toString().toStdString());
    return {.inputs = json["inputs"].toVariant().toStringList(),
            .areStacks = json["stack"].toBool(),
            .procedure = std::move(procedure),
            .imageFolder = json["output"].toString(),
            .format = json["format"].toString(),
            .compress = json["compress"].toBool(),
            .overlayFolder = json["overlays"].toString(),
            .table = json["table"].toString(),
            .summary = json["summary"].toString(),
            .overwrite = json["overwrite"].toBool(),
            .resume = json["resume"].toBool(),
            .device = json["device"].toString().toStdString(),
            .memoryLimit = static_cast<std::size_t>(json["memory_limit"].toInteger())};
}

Shard parseShard(const std::string& text) {
    const auto match = QRegularExpression(R"(^(\d{1,9})/(\d{1,9})$)").match(text.c_str());
    const Shard shard{match.captured(1).toInt(), match.captured(2).toInt()};
    if (shard.index >= shard.count)
        throw UsageError("it must be I/N, with I from 0 to N - 1, as in 0/4 for the first of four");
    return shard;
}

std::size_t parseMemoryLimit(const std::string& text) {
    const auto match =
        QRegularExpression(R"(^(\d+\.?\d*) ?(?:([KMGT])I?)?B?$)").match(QString(text.c_str()).toUpper());
    const qsizetype power = match.hasCaptured(2) ? QString("KMGT").indexOf(match.captured(2)) + 1 : 0;
    const double bytes = match.captured(1).toDouble() * std::pow(1024.0, power);
    if (bytes < 0x1p20 || bytes > 0x1p50)
        throw UsageError("it must be a size of at least 1M, such as 512M or 4G");
    return static_cast<std::size_t>(bytes);
}

}  // namespace reticle
