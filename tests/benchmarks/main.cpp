#include <CLI/CLI.hpp>
#include <QCoreApplication>
#include <deque>
#include <future>
#include <iostream>

#include "compute/device/discovery.hpp"
#include "tests/benchmarks/own_time.hpp"
#include "tests/benchmarks/peer_times.hpp"
#include "tests/benchmarks/report.hpp"

namespace reticle::bench {
namespace {

struct Options {
    std::vector<std::string> devices{"auto"};
    std::vector<std::string> cases;
    std::vector<std::string> filters;
    bool sweep = false;
    bool withPeers = true;
    bool withPython = true;
    bool withCheck = true;
    bool json = false;
};

std::vector<BenchCase> chosenCases(const Options& options, DeviceKind kind) {
    std::vector<BenchCase> cases(options.cases.begin(), options.cases.end());
    if (cases.empty())
        cases = options.sweep ? sweepCases(kind, options.filters) : targetCases(kind, options.filters);
    return cases;
}

class Benchmark {
public:
    explicit Benchmark(const Options& options) : options_(options) {
        std::vector<DeviceInfo> infos;
        for (const std::string& id : options.devices) {
            Device& device = *devices_.emplace_back(openDevice(id));
            if (device.info().kind != kind())
                throw UsageError("time GPUs and CPUs in separate runs: their cases differ");
            bandwidths_.push_back(copyBandwidth(device));
            infos.push_back(device.info());
        }
        cases_ = chosenCases(options, kind());
        if (options.withPeers) peers_.emplace(kind(), options.withPython);
        if (!options.json) std::cout << tableHeading(infos) << std::flush;
    }

    /// False if some output was wrong.
    bool run() {
        std::map<std::string, std::shared_future<test::ImagePtr>> images;
        for (const BenchCase& benchCase : cases_) {
            auto& image = images[benchCase.imageText()];
            if (!image.valid()) image = std::async(hostWork(), &BenchCase::makeImage, &benchCase);
        }
        for (const BenchCase& benchCase : cases_) {
            timeCase(benchCase, images[benchCase.imageText()].get());
            reportFinished(false);
        }
        reportFinished(true);
        if (options_.json) std::cout << asJson(results_);
        return isAllRight_;
    }

private:
    DeviceKind kind() const { return devices_.front()->info().kind; }

    /// Making and checking images goes on beside a GPU's timings, but would disturb a CPU's.
    std::launch hostWork() const {
        return kind() == DeviceKind::gpu ? std::launch::async : std::launch::deferred;
    }

    void timeCase(const BenchCase& benchCase, const test::ImagePtr& image) {
        const std::vector<PeerTime> peerTimes =
            peers_ ? peers_->time(benchCase, *image) : std::vector<PeerTime>();
        std::map<std::string, double> cudaSeconds;
        for (std::size_t i = 0; i < devices_.size(); ++i) {
            const DeviceInfo& device = devices_[i]->info();
            const OwnTime own = timeOwn(*devices_[i], benchCase, image, options_.withCheck);
            Result result{&benchCase, device, own.seconds, 10e-6 + own.bytesMoved / bandwidths_[i],
                          peerTimes};
            if (device.id.starts_with("cuda")) {
                cudaSeconds[device.name] = own.seconds;
            } else if (cudaSeconds.contains(device.name)) {
                result.cudaSeconds = cudaSeconds[device.name];
            }
            unreported_.emplace_back(
                result, own.check ? std::async(hostWork(), own.check) : std::future<std::string>());
        }
    }

    void reportFinished(bool waitForAll) {
        for (; !unreported_.empty(); unreported_.pop_front()) {
            auto& [result, check] = unreported_.front();
            if (!waitForAll && check.valid() &&
                check.wait_for(std::chrono::seconds(0)) == std::future_status::timeout)
                return;
            result.check = "unchecked";
            if (check.valid()) {
                const std::string difference = check.get();
                result.check = difference.empty() ? "ok" : "WRONG: " + difference;
                isAllRight_ = isAllRight_ && difference.empty();
            }
            if (!options_.json) std::cout << tableRow(result) << std::flush;
            results_.push_back(result);
        }
    }

    const Options& options_;
    std::vector<std::unique_ptr<Device>> devices_;
    std::vector<double> bandwidths_;
    std::vector<BenchCase> cases_;
    std::optional<Peers> peers_;
    std::deque<std::pair<Result, std::future<std::string>>> unreported_;
    std::vector<Result> results_;
    bool isAllRight_ = true;
};

}  // namespace
}  // namespace reticle::bench

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    reticle::bench::Options options;
    CLI::App parser("Times Reticle's operations beside their peers, and checks their output.");
    parser.add_option("--device", options.devices,
                      "Devices of one kind. Name CUDA before OpenCL to compare the two");
    parser.add_option("--case", options.cases,
                      "Such as \"median radius=2 on u16 8192x8192[xCxZ] [rgb] "
                      "[noise|scene|constant|sparse|missing|blobs|real]\"");
    parser.add_flag("--sweep", options.sweep, "The wide sweep instead of the target cases");
    parser.add_option("--filter", options.filters,
                      "Only the target or sweep cases that contain one of these texts");
    parser.add_flag("!--no-peers", options.withPeers, "Time no peers");
    parser.add_flag("!--no-python", options.withPython, "Leave out CuPy and PyTorch");
    parser.add_flag("!--no-check", options.withCheck, "Do not compare the output with the reference");
    parser.add_flag("--json", options.json, "Print data instead of a table");
    CLI11_PARSE(parser, argc, argv);
    return reticle::bench::Benchmark(options).run() ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << "reticle-bench: " << error.what() << '\n';
    return 2;
}
