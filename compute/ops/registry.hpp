#pragma once

#include "compute/pipeline/operation.hpp"

namespace reticle {

/// In the order of menus and of the reference.
const std::vector<Operation>& allOperations();

/// Throws a UsageError that suggests what may have been meant.
const Operation& operationNamed(std::string_view name);

}  // namespace reticle
