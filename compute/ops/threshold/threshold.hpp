#pragma once

#include "compute/pipeline/operation.hpp"

namespace reticle {

Operation thresholdOperation();
Operation statisticsOperation();
Operation mathOperation();

}  // namespace reticle
