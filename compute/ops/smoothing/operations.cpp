#include "compute/ops/families.hpp"
#include "compute/ops/smoothing/common.hpp"
#include "compute/ops/smoothing/gaussian.hpp"

namespace reticle {

std::vector<Operation> smoothingOperations() {
    return {gaussianOperation(), bilateralOperation(), meanShiftOperation()};
}

}  // namespace reticle
