#include "tests/benchmarks/own_time.hpp"

#include <random>

#include "compute/device/transfer.hpp"
#include "compute/ops/histogram/counting.hpp"
#include "compute/ops/registry.hpp"
#include "tests/benchmarks/timing.hpp"
#include "tests/support/reference.hpp"

namespace reticle::bench {
namespace {

using namespace test;

double timeOn(Device& device, const std::function<void()>& work) {
    return medianSeconds([&](const auto& timed) { return device.layer().time(timed); }, work);
}

double bytesOf(const ImageInfo& info) {
    return static_cast<double>(info.region().sampleCount()) * bytesPerSample(info.type);
}

/// The corners, points on each edge and points inside: a naive reference is too slow for all.
std::vector<Position> spotChecks(const Region& whole) {
    std::minstd_rand random;
    const auto pick = [&](Interval interval, int kind) {
        if (kind > 1) return static_cast<int>(random() % interval.size());
        return kind == 0 ? 0 : interval.end - 1;
    };
    std::vector<Position> positions(400);
    for (int i = 0; i < std::ssize(positions); ++i) {
        positions[i] = {pick(whole.x, i % 10), pick(whole.y, i / 10 % 10),
                        whole.plane(static_cast<std::int64_t>(random()) % whole.planeCount())};
    }
    return positions;
}

/// Leaves the counts on the device, as CUB does, rather than make a table of them.
std::function<void()> histogramWork(const Arguments& arguments, const LazyImage& input) {
    const Binning binning{arguments.integer("bins"), {arguments.number("min"), arguments.number("max")}};
    return [&input, binning] { countOnDevice(input, input.info().region(), binning); };
}

}  // namespace

OwnTime timeOwn(Device& device, const BenchCase& benchCase, const ImagePtr& image, bool withCheck) {
    const NodePtr node = Plan(image, benchCase.pipeline).result();
    const Arguments arguments(node->step, image->info().calibration);
    const bool makesTable = operationNamed(arguments.operation()).makesTable;
    Evaluator evaluator(device, device.limits().memoryBytes);

    OwnTime result{.bytesMoved =
                       bytesOf(node->inputs.front()->info) + (makesTable ? 0 : bytesOf(node->info))};
    std::vector<DeviceImage> inputs;
    std::vector<std::unique_ptr<LazyImage>> owners;
    std::vector<const LazyImage*> lazyInputs;
    for (const NodePtr& input : node->inputs) {
        inputs.push_back(evaluator.read(input, input->info.region()));
        lazyInputs.push_back(owners.emplace_back(evaluator.lazyImage(input)).get());
    }
    const DeviceImage output(device, node->info, node->info.region());
    std::unique_ptr<Stage> stage;
    Table table;
    std::function<void()> work = [&] {
        // Where preparing means reading the image, it is part of the work.
        if (!stage || makesTable || arguments.operation() == "equalize" ||
            arguments.operation() == "threshold") {
            stage = node->bind();
            stage->prepare(lazyInputs);
        }
        if (makesTable)
            table = stage->table(lazyInputs);
        else
            stage->compute(device, inputs, output);
    };
    work();
    result.seconds = timeOn(
        device, arguments.operation() == "histogram" ? histogramWork(arguments, *lazyInputs.front()) : work);
    if (!withCheck) return result;

    const auto actual = makesTable ? nullptr : std::make_shared<HostImage>(node->info);
    if (actual) download(device, output, actual->view());
    result.check = [arguments, actual, table, hostInputs = inputsOf(evaluator, node)] {
        const Expectation expected = referenceFor(arguments.operation())->expect(arguments, hostInputs);
        return actual ? differenceAt(spotChecks(actual->info().region()), *actual, expected)
                      : difference(table, expected.table(), expected.tolerance);
    };
    return result;
}

double copyBandwidth(Device& device) {
    const std::size_t bytes = std::min<std::size_t>(device.isGpuShaped() ? 512 << 20 : 128 << 20,
                                                    device.limits().maxAllocationBytes / 2);
    const Buffer from = device.allocateZeroed(bytes);
    const Buffer to = device.allocate(bytes);
    return 2.0 * static_cast<double>(bytes) /
           timeOn(device, [&] { device.layer().copy(from.memory(), to.memory(), bytes); });
}

}  // namespace reticle::bench
