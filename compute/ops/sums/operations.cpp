#include "compute/ops/families.hpp"

namespace reticle {

std::vector<Operation> sumOperations() {
    return {};
}

}  // namespace reticle
