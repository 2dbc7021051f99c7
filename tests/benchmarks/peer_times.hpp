#pragma once

#include <QProcess>
#include <QTemporaryFile>

#include "tests/benchmarks/bench_case.hpp"
#include "tests/benchmarks/peers/peer.hpp"

namespace reticle::bench {

/// The peers that are present for one kind of device. Each that is not is named on standard error.
class Peers {
public:
    Peers(DeviceKind kind, bool withPython);
    ~Peers();

    /// The fastest first.
    std::vector<PeerTime> time(const BenchCase& benchCase, const HostImage& image);

private:
    void timePython(const PeerTask& task, const std::string& imageText, std::vector<PeerTime>& times);

    std::vector<TimePeers*> modules_;
    QProcess python_;
    QTemporaryFile samples_;
    std::string imageInFile_;
};

}  // namespace reticle::bench
