#pragma once

#include <memory>

#include "compute/image/image_source.hpp"

namespace reticle {

// Generated images for the recipes. Each is the same every time.

inline constexpr int sampleNucleusCount = 150;
inline constexpr int sampleParticleCount = 120;

/// Dim and bright nuclei, some of them touching.
std::shared_ptr<ImageSource> nucleiSample();

/// Particles of many sizes under uneven light, some of them cut by the edge.
std::shared_ptr<ImageSource> particlesSample();

/// Stained cells of three colours.
std::shared_ptr<ImageSource> colorsSample();

struct PorousSample {
    /// A noisy CT stack of a cylinder in air.
    std::shared_ptr<ImageSource> image;
    /// The share of the cylinder's volume that its pores take up.
    double porosity;
};

PorousSample porousSample();

}  // namespace reticle
