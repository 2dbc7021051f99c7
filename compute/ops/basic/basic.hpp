#pragma once

#include "compute/pipeline/operation.hpp"

namespace reticle {

Operation convertOperation();
Operation invertOperation();
Operation channelOperation();
Operation grayOperation();
Operation cropOperation();
Operation flipOperation();
Operation projectOperation();
Operation calibrateOperation();

}  // namespace reticle
