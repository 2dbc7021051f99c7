#pragma once

#include "compute/image/host_image.hpp"
#include "compute/pipeline/evaluator.hpp"

namespace reticle {

/// An RGB picture of the result's middle plane, at most 2048 pixels long. A mask or labels are outlined over
/// the source.
std::shared_ptr<HostImage> drawOverlay(Evaluator& evaluator, const Plan& plan);

}  // namespace reticle
