#include "compute/ops/basic/basic.hpp"
#include "compute/ops/families.hpp"

namespace reticle {

std::vector<Operation> basicOperations() {
    return {convertOperation(), invertOperation(), channelOperation(), grayOperation(),
            cropOperation(),    flipOperation(),   projectOperation(), calibrateOperation()};
}

}  // namespace reticle
