#include "tests/support/devices.hpp"

#include <cstdlib>
#include <fstream>
#include <map>

#include "compute/base/hash.hpp"
#include "compute/cuda/nvrtc_compiler.hpp"
#include "compute/device/discovery.hpp"
#include "compute/device/kernel_cache.hpp"

namespace reticle::test {
namespace {

constexpr std::string_view imitatedGpu = "as-gpu";

void compileForCuda([[maybe_unused]] const std::string& body) {
#ifdef RETICLE_HAS_NVRTC
    const DeviceLimits hopper{.ptxArchitecture = 90, .hasDoubles = true};
    const std::string text = programPrelude("cuda/prelude.cl", hopper) + body;
    const KernelCache cache("");
    const std::string key = concat("NVRTC ", nvrtcRelease(), text);
    std::optional<std::string> cubin = cache.find(key);
    if (!cubin) cache.store(key, cubin.emplace(compileWithNvrtc(text, hopper.ptxArchitecture)));

    if (const char* folder = std::getenv("RETICLE_DUMP_KERNELS")) {
        std::ofstream(concat(folder, '/', hashText(text), ".cu")) << text;
        std::ofstream(concat(folder, '/', hashText(text), ".cubin"), std::ios::binary) << *cubin;
    }
#endif
}

}  // namespace

std::vector<std::string> deviceNames() {
    if (const char* chosen = std::getenv("RETICLE_TEST_DEVICES")) return split(chosen, ",");

    const std::vector<DeviceInfo> devices = surveyDevices().devices;
    std::vector<std::string> names(devices.size());
    std::ranges::transform(devices, names.begin(), &DeviceInfo::id);
    if (std::ranges::count(devices, DeviceKind::gpu, &DeviceInfo::kind) == 0) names.emplace_back(imitatedGpu);
    return names;
}

Device& deviceNamed(const std::string& name) {
    // Never destroyed: drivers may have shut down by the time statics are.
    static auto& devices = *new std::map<std::string, std::unique_ptr<Device>>;
    std::unique_ptr<Device>& device = devices[name];
    if (device) return *device;
    if (name != imitatedGpu) return *(device = openDevice(name));

    const std::vector<DeviceInfo> present = surveyDevices().devices;
    const std::string slowest = present.empty() ? "auto" : present.back().id;
    return *(device = openDevice(slowest, {.imitateGpu = true, .onProgram = compileForCuda}));
}

}  // namespace reticle::test
