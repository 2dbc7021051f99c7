#include "tests/benchmarks/report.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "compute/base/text.hpp"

namespace reticle::bench {
namespace {

constexpr double floorAllowance = 1.25;

std::string threeDigits(double value) {
    return (value >= 100 ? QString::number(value, 'f', 0) : QString::number(value, 'g', 3)).toStdString();
}

std::string milliseconds(double seconds) {
    return threeDigits(seconds * 1e3);
}

std::string targetOf(const Result& result) {
    if (result.cudaSeconds) return concat(threeDigits(result.seconds / *result.cudaSeconds), " of CUDA's");
    return result.benchCase->targetRatio > 0 ? concat(result.benchCase->targetRatio, "×") : "";
}

}  // namespace

std::optional<bool> Result::meetsTarget() const {
    if (device.kind == DeviceKind::gpu && seconds <= floorAllowance * floorSeconds) return true;
    if (cudaSeconds) return seconds <= benchCase->openClAllowance * *cudaSeconds;
    if (peers.empty() || benchCase->targetRatio == 0) return std::nullopt;
    return peers.front().seconds / seconds >= benchCase->targetRatio;
}

std::string tableHeading(const std::vector<DeviceInfo>& devices) {
    std::string text;
    for (const DeviceInfo& device : devices) text += concat(device.id, " is ", device.name, '\n');
    return text +
           "\n| Case | Device | ms | Floor | Fastest peer | Ratio | Target | Met | Output "
           "|\n|---|---|---|---|---|---|---|---|---|\n";
}

std::string tableRow(const Result& result) {
    std::string peer;
    std::string ratio;
    if (!result.peers.empty()) {
        peer = concat(result.peers.front().name, ' ', milliseconds(result.peers.front().seconds));
        ratio = threeDigits(result.peers.front().seconds / result.seconds) + "×";
    }
    std::string met;
    if (const std::optional<bool> meets = result.meetsTarget()) met = *meets ? "yes" : "**no**";
    return concat("| ",
                  join({result.benchCase->text, result.device.id, milliseconds(result.seconds),
                        milliseconds(result.floorSeconds), peer, ratio, targetOf(result), met, result.check},
                       " | "),
                  " |\n");
}

std::string asJson(const std::vector<Result>& results) {
    QJsonArray rows;
    for (const Result& result : results) {
        QJsonObject peers;
        for (const auto& [name, seconds] : result.peers) {
            if (!peers.contains(name.c_str())) peers[name.c_str()] = seconds * 1e3;
        }
        QJsonObject row{{"case", result.benchCase->text.c_str()},    {"device", result.device.id.c_str()},
                        {"device_name", result.device.name.c_str()}, {"ms", result.seconds * 1e3},
                        {"floor_ms", result.floorSeconds * 1e3},     {"peers_ms", peers},
                        {"target", result.benchCase->targetRatio},   {"output", result.check.c_str()}};
        if (!result.peers.empty()) row["ratio"] = result.peers.front().seconds / result.seconds;
        if (const std::optional<bool> meets = result.meetsTarget()) row["met"] = *meets;
        rows.append(row);
    }
    return QJsonDocument(rows).toJson().toStdString();
}

}  // namespace reticle::bench
