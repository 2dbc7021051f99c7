#pragma once

#include <vector>

#include "io/tiff/page.hpp"

namespace reticle::tiff {

struct Contents {
    ImageInfo info;
    /// In the file's order. Each holds as many of the image's channels as it has samples.
    std::vector<Page> pages;
    /// Indices into `pages`, in the image's storage order.
    std::vector<std::size_t> pageOrder;
};

/// Reads directories and descriptions, but no pixels.
Contents readContents(const SharedFile& file);

/// Of the handle's current directory; empty if it has none.
QByteArray descriptionOf(const Handle& handle);

}  // namespace reticle::tiff
