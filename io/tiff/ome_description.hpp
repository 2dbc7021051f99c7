#pragma once

#include "io/tiff/stack_layout.hpp"

namespace reticle::tiff {

/// The planes that OME-XML places in the file `path`, which has `pageCount` pages of `samples` samples.
/// Nothing for other descriptions. Throws a FileError where the two disagree.
std::optional<StackLayout> layoutFromOme(const QByteArray& description, const QString& path,
                                         std::size_t pageCount, int samples);

}  // namespace reticle::tiff
