#pragma once

#include <QString>

#include "compute/pipeline/operation.hpp"

namespace reticle {

/// The operations in whose name, keywords or help every word of the query starts a word, the best first.
/// An empty query gives all, by category.
std::vector<const Operation*> searchOperations(const QString& query);

}  // namespace reticle
