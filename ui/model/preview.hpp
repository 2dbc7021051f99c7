#pragma once

#include "compute/pipeline/plan.hpp"

namespace reticle {

/// What `node` would roughly give if its input were first shrunk by `factor`, with its lengths shrunk to
/// match. `pipeline` is the one that it was planned from. Null for a step that would not look alike or be
/// no quicker.
NodePtr shrunkCopy(const NodePtr& node, const Pipeline& pipeline, int factor);

std::shared_ptr<const ImageSource> sourceOf(NodePtr node);

}  // namespace reticle
