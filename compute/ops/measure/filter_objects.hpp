#pragma once

#include "compute/pipeline/operation.hpp"

namespace reticle {

Operation filterObjectsOperation();

}  // namespace reticle
