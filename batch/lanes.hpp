#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <mutex>

#include "compute/device/device.hpp"

namespace reticle {

/// Steers a running batch from any thread.
class BatchControl {
public:
    /// Files that have been started are finished.
    void setPaused(bool isPaused) {
        State expected = isPaused ? State::running : State::paused;
        state_.compare_exchange_strong(expected, isPaused ? State::paused : State::running);
        state_.notify_all();
    }
    void cancel() {
        state_ = State::cancelled;
        state_.notify_all();
    }

    bool isCancelled() const { return state_ == State::cancelled; }
    void waitWhilePaused() const { state_.wait(State::paused); }

private:
    enum class State { running, paused, cancelled };
    std::atomic<State> state_ = State::running;
};

/// A thread's share of a device, with its own queue and its own part of the memory budget.
struct Lane {
    /// Null for work that needs none.
    Device* device = nullptr;
    std::size_t memoryBudget = 0;
    /// It has the device's whole budget.
    bool isAlone = false;
};

/// Runs several files at once on each device, so that one is read or written while another is computed.
class Lanes {
public:
    /// Returns false to be given the file again in a lane that is alone.
    using Work = std::function<bool(std::size_t file, const Lane& lane)>;

    /// Opens the device with this id, or every GPU for "all". With no id, the lanes have no device.
    Lanes(const std::optional<std::string>& deviceId, std::size_t memoryLimit, BatchControl& control);

    std::vector<DeviceInfo> devices() const;

    /// Call it once. What `work` throws cancels the other lanes, and is thrown again here.
    void run(const std::vector<std::size_t>& files, const Work& work);

private:
    void drive(Device* device, const Work& work);
    bool runNext(const Lane& lane, const Work& work);
    std::future<void> start(std::function<void()> task);

    std::vector<std::unique_ptr<Device>> devices_;
    std::size_t memoryLimit_;
    BatchControl& control_;
    std::mutex mutex_;
    std::deque<std::size_t> waiting_;
    std::deque<std::size_t> tooLarge_;
    std::exception_ptr failure_;
};

}  // namespace reticle
