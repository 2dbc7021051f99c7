#pragma once

#include "io/tiff/page.hpp"

namespace reticle::tiff {

/// Whether the stored samples differ in form from samples of the page's type.
bool needsUnpacking(const Page& page);

/// Turns one decoded row of a chunk into samples of the page's type, with the same values.
/// Returns false if a value is too large for that type.
bool unpackRow(const Page& page, const std::byte* stored, std::byte* samples);

/// Reverses the bytes of each sample, for depths that have a byte order.
void swapByteOrder(std::byte* stored, std::size_t bytes, int bits);

}  // namespace reticle::tiff
