#pragma once

#include <string>

namespace reticle {

std::string nvrtcRelease();

/// A cubin for a compute capability such as 90, or PTX for a GPU newer than this NVRTC.
/// Throws a DeviceError with the compiler's log.
std::string compileWithNvrtc(const std::string& text, int architecture);

}  // namespace reticle
