#pragma once

#include "compute/device/device_layer.hpp"

namespace reticle {

/// Every device of every OpenCL platform, through the ICD loader.
BackEnd openClBackEnd();

}  // namespace reticle
