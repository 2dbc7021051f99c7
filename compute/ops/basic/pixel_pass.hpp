#pragma once

#include "compute/kernels/launching.hpp"

namespace reticle {

inline constexpr int pixelPassRows = 4;

/// For a kernel of basic.cl that does little more than load and store.
inline KernelSpec pixelPass(const Device& device, const char* entry, SampleType type, int bytesPerLane) {
    return {.file = "ops/basic/basic.cl",
            .entry = entry,
            .group = stripGroup(device),
            .type = type,
            .lanes = lanesFor(device, bytesPerLane),
            .defines = {{"ROWS", pixelPassRows}}};
}

}  // namespace reticle
