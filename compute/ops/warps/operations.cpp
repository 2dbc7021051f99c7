#include "compute/ops/families.hpp"

namespace reticle {

std::vector<Operation> warpOperations() {
    return {};
}

}  // namespace reticle
