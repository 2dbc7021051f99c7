#pragma once

#include "compute/device/device.hpp"
#include "compute/pipeline/arguments.hpp"

namespace reticle {

/// In the order of the `border` parameter's choices, and of kernels/border.cl.
enum class BorderRule { nearest, mirror, constant };

struct Border {
    BorderRule rule = BorderRule::nearest;
    /// For the constant rule. It saturates, so an infinity gives any type's extreme.
    double value = 0;
};

Parameter borderParameter();
Border borderOf(const Arguments& arguments);

/// What a filter with this halo asks of its input for withBorder() to work.
Region regionWithHalo(const ImageInfo& input, const Region& output, Halo halo);

/// A view of `region` that kernels can read up to `halo` outside of, with no border logic of their own.
/// What lies outside the image follows the rule. What a warp filled in is replaced too: by the constant, or
/// else by the nearest valid pixel. The result is good until the next call for the same samples.
DeviceImage withBorder(Device& device, const DeviceImage& input, const Region& region, Halo halo,
                       Border border);

}  // namespace reticle
