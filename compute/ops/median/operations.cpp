#include "compute/ops/families.hpp"

namespace reticle {

std::vector<Operation> medianOperations() {
    return {};
}

}  // namespace reticle
