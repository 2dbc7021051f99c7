#pragma once

#include "io/tiff/page.hpp"

namespace reticle::tiff {

/// Whether the stored samples differ in form from samples of the page's type.
bool needsUnpacking(const Page& page);

/// Turns one decoded row of a chunk into samples of the page's type, with the same values.
/// Returns false if a value is too large for that type.
bool unpackRow(const Page& page, const std::byte* stored, std::byte* samples);

void toHostOrder(const Page& page, std::byte* stored, std::size_t bytes);

/// Undoes the byte order and the predictor of an inflated row, as libtiff does for the rows that it decodes.
void restoreRow(const Page& page, std::byte* row);

}  // namespace reticle::tiff
