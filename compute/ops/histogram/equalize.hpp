#pragma once

#include "compute/pipeline/operation.hpp"

namespace reticle {

Operation equalizeOperation();

}  // namespace reticle
