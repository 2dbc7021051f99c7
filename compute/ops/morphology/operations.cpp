#include "compute/ops/families.hpp"

namespace reticle {

std::vector<Operation> morphologyOperations() {
    return {};
}

}  // namespace reticle
