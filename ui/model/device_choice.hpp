#pragma once

#include <QObject>

#include "compute/device/discovery.hpp"

namespace reticle {

class Tasks;
class Worker;

/// The devices there are, and the one that the worker computes on.
class DeviceChoice : public QObject {
    Q_OBJECT

public:
    /// An empty `id` takes the device that was chosen last. If that cannot be had, the fastest is taken.
    DeviceChoice(Tasks& tasks, Worker& worker, const QString& id);

    /// Empty until the first device is open.
    const DeviceSurvey& survey() const { return survey_; }
    const std::optional<DeviceInfo>& current() const { return current_; }

    /// Switches and remembers the choice. On failure it says why and keeps the current device.
    void choose(const QString& id);

signals:
    void changed();
    void switched();

private:
    /// Runs on the worker.
    bool tryDevice(const QString& id);

    Tasks& tasks_;
    Worker& worker_;
    DeviceSurvey survey_;
    std::optional<DeviceInfo> current_;
};

}  // namespace reticle
