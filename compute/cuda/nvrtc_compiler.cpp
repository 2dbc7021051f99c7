#include "compute/cuda/nvrtc_compiler.hpp"

#include <nvrtc.h>

#include <array>
#include <memory>
#include <vector>

#include "compute/base/error.hpp"

namespace reticle {
namespace {

std::string fetch(nvrtcProgram program, nvrtcResult (*getSize)(nvrtcProgram, std::size_t*),
                  nvrtcResult (*get)(nvrtcProgram, char*)) {
    std::size_t size = 0;
    getSize(program, &size);
    std::string bytes(size, '\0');
    get(program, bytes.data());
    return bytes;
}

/// The newest one that this NVRTC knows and the GPU can run.
int nearestArchitecture(int architecture) {
    int count = 0;
    nvrtcGetNumSupportedArchs(&count);
    std::vector<int> ascending(count);
    nvrtcGetSupportedArchs(ascending.data());
    std::erase_if(ascending, [&](int supported) { return supported > architecture; });
    if (ascending.empty()) {
        throw DeviceError("NVRTC " + nvrtcRelease() +
                          " no longer supports this GPU. Choose its OpenCL device instead");
    }
    return ascending.back();
}

}  // namespace

std::string nvrtcRelease() {
    int major = 0;
    int minor = 0;
    nvrtcVersion(&major, &minor);
    return std::to_string(major) + "." + std::to_string(minor);
}

std::string compileWithNvrtc(const std::string& text, int architecture) {
    const int nearest = nearestArchitecture(architecture);
    const bool isNative = nearest == architecture;
    const std::string target = (isNative ? "-arch=sm_" : "-arch=compute_") + std::to_string(nearest);
    const std::array options{target.c_str(), "-std=c++17", "-default-device", "-w"};

    nvrtcProgram program = nullptr;
    nvrtcCreateProgram(&program, text.c_str(), "kernel", 0, nullptr, nullptr);
    const std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> owner(&program, nvrtcDestroyProgram);
    if (nvrtcCompileProgram(program, options.size(), options.data()) != NVRTC_SUCCESS) {
        throw DeviceError("NVRTC could not build a kernel:\n" +
                          fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog));
    }
    return isNative ? fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN)
                    : fetch(program, nvrtcGetPTXSize, nvrtcGetPTX);
}

}  // namespace reticle
