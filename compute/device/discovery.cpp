#include "compute/device/discovery.hpp"

#include <algorithm>

#include "compute/base/error.hpp"
#include "compute/base/module.hpp"
#include "compute/opencl/opencl_layer.hpp"

namespace reticle {
namespace {

BackEnd cudaBackEnd() {
    const std::string module = "reticle-cuda";
    if (!isModuleInstalled(module)) {
        throw DeviceError(
            "this build has no CUDA module. For an NVIDIA GPU, install the CUDA Toolkit and build again");
    }
    try {
        return *loadModule<const BackEnd*()>(module, "reticleCudaBackEnd")();
    } catch (const Error& error) {
        throw DeviceError(concat("for an NVIDIA GPU, install its driver and the CUDA Toolkit's NVRTC (",
                                 error.what(), ")"));
    }
}

struct NamedBackEnd {
    std::string_view idPrefix;
    std::string_view title;
    BackEnd (*load)();
};

constexpr std::array<NamedBackEnd, 2> backEnds{
    {{"cuda:", "CUDA", cudaBackEnd}, {"opencl:", "OpenCL", openClBackEnd}}};

int slowness(const DeviceInfo& device) {
    if (device.kind == DeviceKind::cpu) return 2;
    return device.integrated ? 1 : 0;
}

/// Only the back ends whose ids `wanted` accepts are started.
DeviceSurvey survey(const std::function<bool(const NamedBackEnd&, const DeviceSurvey&)>& wanted) {
    DeviceSurvey result;
    for (const NamedBackEnd& backEnd : backEnds) {
        if (!wanted(backEnd, result)) continue;
        try {
            std::ranges::move(backEnd.load().list(), std::back_inserter(result.devices));
        } catch (const DeviceError& error) {
            result.missing.push_back(concat(backEnd.title, ": ", error.what()));
        }
    }
    std::ranges::stable_sort(result.devices, {}, slowness);
    return result;
}

DeviceError noSuchDevice(const std::string& id) {
    const DeviceSurvey all = surveyDevices();
    std::vector<std::string> lines{id == "auto" ? "there is no device to compute on"
                                                : concat("there is no device \"", id, '"')};
    for (const DeviceInfo& device : all.devices)
        lines.push_back(concat("Available: ", device.id, " (", device.name, ")"));
    lines.insert(lines.end(), all.missing.begin(), all.missing.end());
    return DeviceError{join(lines, "\n")};
}

}  // namespace

DeviceSurvey surveyDevices() {
    return survey([](const NamedBackEnd&, const DeviceSurvey&) { return true; });
}

std::unique_ptr<Device> openDevice(const std::string& id, DeviceOptions options) {
    const std::vector<DeviceInfo> devices =
        survey([&](const NamedBackEnd& backEnd, const DeviceSurvey& soFar) {
            return id == "auto" ? soFar.devices.empty() : id.starts_with(backEnd.idPrefix);
        }).devices;
    const auto device = id == "auto" ? devices.begin() : std::ranges::find(devices, id, &DeviceInfo::id);
    if (device == devices.end()) throw noSuchDevice(id);

    const NamedBackEnd& backEnd = *std::ranges::find_if(
        backEnds, [&](const NamedBackEnd& candidate) { return device->id.starts_with(candidate.idPrefix); });
    const int index = std::stoi(device->id.substr(backEnd.idPrefix.size()));
    return std::make_unique<Device>(*device, backEnd.load().open(index), std::move(options));
}

}  // namespace reticle
