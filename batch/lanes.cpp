#include "batch/lanes.hpp"

#include <QThread>

#include "compute/device/discovery.hpp"
#include "compute/pipeline/evaluator.hpp"

namespace reticle {
namespace {

/// A card that CUDA and OpenCL both offer counts once. Without a GPU, it is the fastest device there is.
std::vector<std::string> everyGpu() {
    const std::vector<DeviceInfo> devices = surveyDevices().devices;
    const auto isCuda = [](const DeviceInfo& device) { return device.id.starts_with("cuda:"); };
    std::vector<std::string> ids;
    for (const DeviceInfo& device : devices) {
        const auto isItsTwin = [&](const DeviceInfo& other) {
            return isCuda(other) && other.name == device.name;
        };
        if (device.kind == DeviceKind::gpu && (isCuda(device) || std::ranges::none_of(devices, isItsTwin)))
            ids.push_back(device.id);
    }
    if (ids.empty()) ids.emplace_back("auto");
    return ids;
}

/// A CPU device spreads each kernel over all cores by itself. A GPU waits for files, which take many to read.
std::size_t laneCountFor(const Device* device, std::size_t deviceCount) {
    const std::size_t most = device != nullptr && device->info().kind == DeviceKind::cpu ? 4 : 8;
    return std::clamp<std::size_t>(QThread::idealThreadCount() / deviceCount, 2, most);
}

}  // namespace

Lanes::Lanes(const std::optional<std::string>& deviceId, std::size_t memoryLimit, BatchControl& control)
    : memoryLimit_(memoryLimit), control_(control) {
    if (!deviceId) {
        devices_.emplace_back();
        return;
    }
    for (const std::string& id : *deviceId == "all" ? everyGpu() : std::vector{*deviceId})
        devices_.push_back(openDevice(id));
}

std::vector<DeviceInfo> Lanes::devices() const {
    std::vector<DeviceInfo> infos;
    for (const std::unique_ptr<Device>& device : devices_) {
        if (device) infos.push_back(device->info());
    }
    return infos;
}

void Lanes::run(const std::vector<std::size_t>& files, const Work& work) {
    waiting_.assign(files.begin(), files.end());
    std::vector<std::future<void>> drivers;
    drivers.reserve(devices_.size());
    for (std::unique_ptr<Device>& device : devices_)
        drivers.push_back(start([&] { drive(device.get(), work); }));
    drivers.clear();
    if (failure_) std::rethrow_exception(failure_);
}

void Lanes::drive(Device* device, const Work& work) {
    const std::size_t budget =
        memoryLimit_ == 0 && device != nullptr ? Evaluator::defaultBudget(*device) : memoryLimit_;
    const std::size_t count = laneCountFor(device, devices_.size());
    const auto drain = [&](const Lane& lane) {
        while (runNext(lane, work)) {
        }
    };
    const Lane first{device, budget / count};
    // The first file goes ahead, so that the other lanes find its kernels in the cache on disk.
    runNext(first, work);

    std::vector<std::future<void>> others;
    {
        const std::scoped_lock lock(mutex_);
        while (others.size() + 1 < std::min(count, waiting_.size())) {
            others.push_back(start([&, id = device != nullptr ? device->info().id : ""] {
                std::unique_ptr<Device> own;
                try {
                    if (!id.empty()) own = openDevice(id);
                } catch (const DeviceError&) {
                    // The device takes no more queues, and those that it has do the work.
                    return;
                }
                drain({own.get(), first.memoryBudget});
            }));
        }
    }
    drain(first);
    others.clear();
    drain({device, budget, true});
}

bool Lanes::runNext(const Lane& lane, const Work& work) {
    control_.waitWhilePaused();
    std::unique_lock lock(mutex_);
    std::deque<std::size_t>& queue = lane.isAlone ? tooLarge_ : waiting_;
    if (queue.empty() || control_.isCancelled()) return false;
    const std::size_t file = queue.front();
    queue.pop_front();
    lock.unlock();

    if (lane.device != nullptr) lane.device->setCancellationCheck([this] { return control_.isCancelled(); });
    if (!work(file, lane)) {
        lock.lock();
        tooLarge_.push_back(file);
    }
    return true;
}

std::future<void> Lanes::start(std::function<void()> task) {
    return std::async(std::launch::async, [this, task = std::move(task)] {
        try {
            task();
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            if (!failure_) failure_ = std::current_exception();
            control_.cancel();
        }
    });
}

}  // namespace reticle
