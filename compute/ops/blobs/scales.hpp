#pragma once

#include <vector>

#include "compute/pipeline/lazy_image.hpp"

namespace reticle {

/// How an image's detail is spread over scales, from a Laplacian at each halving of its size.
/// It looks at a few evenly spaced planes of one channel, and at the middle of very large ones.
class Scales {
public:
    enum class Reading { intensities, mask };

    Scales(const LazyImage& image, int channel, Reading reading);

    /// The scale, in pixels, at which detail peaks: about four fifths of the width of round objects.
    /// Noise fades and uneven light grows with scale, so neither makes a peak; without one this is 16.
    double objectSize() const;

    /// The standard deviation of independent noise in each pixel that would explain the typical detail at
    /// about this scale.
    double noiseAt(double pixels) const;

private:
    struct Level {
        double squares = 0;
        double count = 0;
        /// Of some of the Laplacians.
        std::vector<float> magnitudes;
    };

    void addPlane(Device& device, DeviceImage plane, float ceiling);

    std::vector<Level> levels_;
};

}  // namespace reticle
