#pragma once

#include <span>

namespace reticle {

/// Throws an Error for a JPEG that is cut off or damaged, which OpenCV would fill with grey and call a
/// success.
void checkJpegIsWhole(std::span<const unsigned char> file);

}  // namespace reticle
