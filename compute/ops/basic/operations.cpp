#include "compute/ops/families.hpp"

namespace reticle {

std::vector<Operation> basicOperations() {
    return {};
}

}  // namespace reticle
