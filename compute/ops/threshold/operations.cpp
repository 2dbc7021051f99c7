#include "compute/ops/families.hpp"

namespace reticle {

std::vector<Operation> thresholdOperations() {
    return {};
}

}  // namespace reticle
