#pragma once

#include "compute/pipeline/operation.hpp"

namespace reticle {

// Each is defined in the file of its name.
Operation resizeOperation();
Operation remapOperation();
Operation profileOperation();

}  // namespace reticle
