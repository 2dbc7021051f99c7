#pragma once

#include "tests/benchmarks/bench_case.hpp"
#include "tests/benchmarks/peers/peer.hpp"

namespace reticle::bench {

/// One case on one device.
struct Result {
    const BenchCase* benchCase = nullptr;
    DeviceInfo device;
    double seconds = 0;
    /// 10 µs plus the time of a copy of as many bytes.
    double floorSeconds = 0;
    /// The fastest first.
    std::vector<PeerTime> peers;
    /// Set for OpenCL on a GPU that CUDA was timed on too; that time is then the one to meet.
    std::optional<double> cudaSeconds;
    /// "ok", "unchecked", or how the output is wrong.
    std::string check;

    /// Nothing where there is no peer or target to judge by.
    std::optional<bool> meetsTarget() const;
};

/// The table is Markdown.
std::string tableHeading(const std::vector<DeviceInfo>& devices);
std::string tableRow(const Result& result);

std::string asJson(const std::vector<Result>& results);

}  // namespace reticle::bench
