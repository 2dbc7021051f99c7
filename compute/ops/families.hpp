#pragma once

#include "compute/pipeline/operation.hpp"

namespace reticle {

// Each is defined in the folder of its name.
std::vector<Operation> basicOperations();
std::vector<Operation> blobOperations();
std::vector<Operation> distanceOperations();
std::vector<Operation> edgeOperations();
std::vector<Operation> histogramOperations();
std::vector<Operation> measureOperations();
std::vector<Operation> medianOperations();
std::vector<Operation> morphologyOperations();
std::vector<Operation> objectOperations();
std::vector<Operation> smoothingOperations();
std::vector<Operation> sumOperations();
std::vector<Operation> thresholdOperations();
std::vector<Operation> warpOperations();

}  // namespace reticle
