#pragma once

#include <optional>

#include "compute/base/text.hpp"
#include "compute/device/device_layer.hpp"
#include "compute/image/sample_type.hpp"

namespace reticle {

struct Define {
    template <class T>
    Define(std::string name, const T& value) : name(std::move(name)), value(concat(value)) {}

    std::string name;
    std::string value;
};

/// One variant of a kernel. Each distinct spec costs a compilation, so never put an image's size in it.
struct KernelSpec {
    /// Relative to compute/, such as "ops/edges/sobel.cl".
    std::string file;
    std::string entry;
    /// Becomes GROUP_X, GROUP_Y and GROUP_SIZE.
    Extent group;
    /// Becomes Sample and the SAMPLE_ macros of kernels/sample.cl.
    SampleType type = SampleType::u8;
    /// Becomes LANES: how many adjacent samples the vectors of kernels/lanes.cl hold. A power of two up
    /// to 64.
    int lanes = 1;
    std::vector<Define> defines;
    /// The size of the kernel's SCRATCH array, which may take all of DeviceLimits::localMemoryBytes.
    int scratchBytes = 0;
    /// Gives the text of `#include "generated.cl"`. It must follow from the fields above.
    std::function<std::string()> generate;
};

/// Equal for specs that give the same program.
std::string identityOf(const KernelSpec& spec);

/// The spec's macros and its file with all includes resolved: a whole program but for the prelude.
std::string programBody(const KernelSpec& spec);

/// A layer's prelude, led by the macros that describe the device.
std::string programPrelude(const std::string& preludeFile, const DeviceLimits& limits);

}  // namespace reticle
