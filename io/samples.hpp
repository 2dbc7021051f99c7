#pragma once

#include <memory>

#include "compute/image/image_source.hpp"
#include "compute/pipeline/step.hpp"

namespace reticle {

/// A generated, noisy 16-bit fluorescence image of cells, with a calibration. It is the same every time.
std::shared_ptr<ImageSource> sampleImage();

/// Removes the sample's noise and finds its edges, in a step with the id `edges`.
Pipeline samplePipeline();

}  // namespace reticle
