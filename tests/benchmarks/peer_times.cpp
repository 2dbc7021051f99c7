#include "tests/benchmarks/peer_times.hpp"

#include <QCoreApplication>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <iostream>

#include "compute/base/module.hpp"
#include "compute/ops/registry.hpp"

namespace reticle::bench {

Peers::Peers(DeviceKind kind, bool withPython) {
    for (const char* name :
         kind == DeviceKind::gpu ? std::vector{"peer-npp", "peer-cub"} : std::vector{"peer-opencv"}) {
        try {
            modules_.push_back(loadModule<TimePeers>(name, "reticleTimePeers"));
        } catch (const Error& error) {
            std::cerr << "Without " << name << ": " << error.what() << '\n';
        }
    }
    if (kind != DeviceKind::gpu || !withPython) return;
    python_.start("python3", {QCoreApplication::applicationDirPath() + "/../lib/reticle/python_peers.py"});
    samples_.open();
}

Peers::~Peers() {
    python_.closeWriteChannel();
    python_.waitForFinished();
}

std::vector<PeerTime> Peers::time(const BenchCase& benchCase, const HostImage& image) {
    if (benchCase.pipeline.size() > 1) return {};
    const Step& step = benchCase.pipeline.front();
    PeerTask task{step.operation,         {},          image.info().shape, image.info().type,
                  image.info().roles.rgb, image.data()};
    for (const auto& [name, value] : step.arguments)
        task.arguments[name] = formatValue(operationNamed(step.operation).parameter(name), value);

    std::vector<PeerTime> times;
    for (TimePeers* module : modules_) {
        try {
            module(task, times);
        } catch (const std::exception& error) {
            std::cerr << "A peer failed on " << benchCase.text << ": " << error.what() << '\n';
        }
    }
    if (python_.state() != QProcess::NotRunning) timePython(task, benchCase.imageText(), times);
    std::ranges::sort(times, {}, &PeerTime::seconds);
    return times;
}

void Peers::timePython(const PeerTask& task, const std::string& imageText, std::vector<PeerTime>& times) {
    if (std::exchange(imageInFile_, imageText) != imageText) {
        samples_.seek(0);
        samples_.write(reinterpret_cast<const char*>(task.samples),
                       static_cast<qint64>(task.planeBytes()) * task.planeCount());
        samples_.flush();
    }
    QJsonObject arguments;
    for (const auto& [name, value] : task.arguments) arguments[name.c_str()] = value.c_str();
    const QJsonObject request{{"operation", task.operation.c_str()},
                              {"arguments", arguments},
                              {"file", samples_.fileName()},
                              {"type", std::string(nameOf(task.type)).c_str()},
                              {"shape", QJsonArray{task.planeCount(), task.shape.height, task.shape.width}}};
    python_.write(QJsonDocument(request).toJson(QJsonDocument::Compact) + '\n');
    while (!python_.canReadLine()) {
        if (python_.waitForReadyRead(-1)) continue;
        std::cerr << "Without CuPy and PyTorch: "
                  << python_.readAllStandardError().trimmed().split('\n').last().constData() << '\n';
        return;
    }
    const QJsonObject reply = QJsonDocument::fromJson(python_.readLine()).object();
    for (const QString& name : reply.keys()) times.push_back({name.toStdString(), reply[name].toDouble()});
}

}  // namespace reticle::bench
