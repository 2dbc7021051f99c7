#pragma once

#include <QByteArray>

#include "compute/image/host_view.hpp"

// OpenCV reads such a PNG as four channels, and cannot write one.

namespace reticle {

bool isGreyAlphaPng(const QByteArray& file);

/// `image` has two channels of u8 or u16.
QByteArray encodeGreyAlphaPng(const HostView& image);

}  // namespace reticle
