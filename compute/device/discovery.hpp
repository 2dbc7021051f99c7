#pragma once

#include "compute/device/device.hpp"

namespace reticle {

struct DeviceSurvey {
    /// The fastest kind first.
    std::vector<DeviceInfo> devices;
    /// For each back end without a device: why, and what to install.
    std::vector<std::string> missing;
};

/// Starts the drivers, which can take a second: keep it off the GUI thread.
DeviceSurvey surveyDevices();

/// `id` is "cuda:N", "opencl:N" or "auto". Throws a DeviceError that names the devices there are.
std::unique_ptr<Device> openDevice(const std::string& id, DeviceOptions options = {});

}  // namespace reticle
