#pragma once

#include "compute/device/device_layer.hpp"

namespace reticle {

/// Every device of every OpenCL platform, through the ICD loader.
BackEnd openClBackEnd();

/// Compiles all the way to machine code, which drivers put off otherwise.
void fillOpenClDriverCache(int deviceIndex, const std::string& text, const std::string& entry);

}  // namespace reticle
