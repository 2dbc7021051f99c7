#include "ui/model/worker.hpp"

#include <future>
#include <utility>

#include "compute/device/discovery.hpp"

namespace reticle {

Worker::Worker() : thread_([this] { run(); }) {}

Worker::~Worker() {
    {
        const std::scoped_lock lock(mutex_);
        isStopping_ = true;
    }
    wakeUp_.notify_one();
    thread_.join();
}

void Worker::request(Slot slot, Job job) {
    {
        const std::scoped_lock lock(mutex_);
        if (slot == Slot::details && isViewCancelled_) return;
        if (slot == Slot::picture) sinceLastPicture_ = {};
        pending(slot).swap(job);
    }
    wakeUp_.notify_one();
}

void Worker::cancelView() {
    const std::scoped_lock lock(mutex_);
    pending(Slot::picture) = pending(Slot::readout) = pending(Slot::details) = nullptr;
    isViewCancelled_ = true;
}

void Worker::runAndWait(const std::function<void(Evaluator&)>& work,
                        const std::function<bool()>& isCancelled) {
    const auto task = std::make_shared<std::packaged_task<void()>>([&] {
        if (isCancelled()) throw Cancelled();
        work(evaluator());
    });
    std::future<void> outcome = task->get_future();
    {
        const std::scoped_lock lock(mutex_);
        queue_.push_back({[task] { (*task)(); }, isCancelled});
    }
    wakeUp_.notify_one();
    outcome.get();
}

const DeviceInfo& Worker::useDevice(const std::string& id) {
    try {
        std::unique_ptr<Device> device = openDevice(id, {.buildsInBackground = true});
        device->setCancellationCheck([this] { return running_.isCancelled(); });
        evaluator_ = std::make_unique<Evaluator>(*device);
        device_ = std::move(device);
        return device_->info();
    } catch (const DeviceError& error) {
        whyNoDevice_ = error.what();
        throw;
    }
}

Evaluator& Worker::evaluator() {
    if (!evaluator_) throw DeviceError(whyNoDevice_);
    return *evaluator_;
}

void Worker::run() {
    while ((running_ = next()).job) std::exchange(running_.job, nullptr)();
    evaluator_.reset();
    device_.reset();
}

Worker::Task Worker::next() {
    std::unique_lock lock(mutex_);
    for (; !isStopping_; wakeUp_.wait(lock)) {
        for (const Slot slot : {Slot::device, Slot::picture, Slot::readout, Slot::details}) {
            const bool yields = slot == Slot::details || (slot != Slot::device && isQueuesTurn_);
            if (yields && !queue_.empty()) {
                isQueuesTurn_ = false;
                Task task = std::move(queue_.front());
                queue_.pop_front();
                return task;
            }
            if (!pending(slot)) continue;
            if (slot == Slot::picture) isViewCancelled_ = false;
            isQueuesTurn_ = true;
            return {std::exchange(pending(slot), nullptr), [this, slot] { return isSuperseded(slot); }};
        }
    }
    return {};
}

bool Worker::isSuperseded(Slot slot) {
    constexpr double restSeconds = 0.1;
    const std::scoped_lock lock(mutex_);
    if (isStopping_ || isViewCancelled_ || pending(Slot::device)) return true;
    return pending(Slot::picture) && (slot != Slot::picture || sinceLastPicture_.seconds() > restSeconds);
}

}  // namespace reticle
