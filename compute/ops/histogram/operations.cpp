#include "compute/ops/families.hpp"

namespace reticle {

std::vector<Operation> histogramOperations() {
    return {};
}

}  // namespace reticle
