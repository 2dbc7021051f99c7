#include "compute/ops/families.hpp"
#include "compute/ops/threshold/threshold.hpp"

namespace reticle {

std::vector<Operation> thresholdOperations() {
    return {thresholdOperation(), statisticsOperation(), mathOperation()};
}

}  // namespace reticle
