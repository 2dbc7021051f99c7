#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "compute/base/stopwatch.hpp"
#include "compute/pipeline/evaluator.hpp"

namespace reticle {

/// The thread that owns the device and the evaluator.
class Worker {
public:
    /// It must let no exception out.
    using Job = std::function<void()>;

    /// In order of urgency. Each holds one job, which a newer one replaces.
    enum class Slot { device, picture, readout, details };

    Worker();
    ~Worker();

    /// A new picture cancels details at once. It cancels a picture only when requests have come to rest, so
    /// that a continuous drag still shows pictures.
    void request(Slot slot, Job job);

    /// Drops and cancels pictures and details.
    void cancelView();

    /// Waits for `work`, which takes turns with the view, and passes its exceptions on. For threads other
    /// than the GUI's.
    void runAndWait(const std::function<void(Evaluator&)>& work, const std::function<bool()>& isCancelled);

    // Only for jobs.

    /// Throws a DeviceError, and then keeps the device it had.
    const DeviceInfo& useDevice(const std::string& id);
    /// Throws a DeviceError that says why there is no device.
    Evaluator& evaluator();

private:
    struct Task {
        Job job;
        std::function<bool()> isCancelled;
    };

    void run();
    Task next();
    bool isSuperseded(Slot slot);
    Job& pending(Slot slot) { return slots_.at(static_cast<std::size_t>(slot)); }

    std::mutex mutex_;
    std::condition_variable wakeUp_;
    std::array<Job, 4> slots_;
    std::deque<Task> queue_;
    Stopwatch sinceLastPicture_;
    bool isViewCancelled_ = false;
    bool isQueuesTurn_ = false;
    bool isStopping_ = false;

    // Only the thread touches these.
    Task running_;
    std::unique_ptr<Device> device_;
    std::unique_ptr<Evaluator> evaluator_;
    std::string whyNoDevice_;

    std::thread thread_;
};

}  // namespace reticle
