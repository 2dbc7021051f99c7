#include "compute/ops/families.hpp"

namespace reticle {

std::vector<Operation> smoothingOperations() {
    return {};
}

}  // namespace reticle
