#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "compute/image/image_info.hpp"
#include "compute/ops/basic/lengths.hpp"

namespace reticle::tiff {

/// What a file's description says that its pages mean.
struct StackLayout {
    /// Channels here count pages, each of which may have several samples.
    int channels = 1;
    int slices = 1;
    int frames = 1;
    /// The page of each plane in storage order. Empty where the pages are in that order.
    std::vector<std::size_t> pages;

    Calibration calibration;
    std::optional<ChannelRoles> roles;
    ImageKind kind = ImageKind::intensity;
    ValidArea validArea;

    /// As a double, which any header's product fits.
    double pageCount() const { return static_cast<double>(channels) * slices * frames; }
    Region planes() const { return Shape{1, 1, channels, slices, frames}.region(); }

    /// The position of a plane among pages whose axes vary in `order`, fastest first, such as "ZCT".
    std::size_t positionOf(PlaneIndex plane, const QString& order) const;
    PlaneIndex planeAt(std::size_t position, const QString& order) const;
};

/// From the JSON that tifffile writes. Nothing unless it names axes that account for `pageCount` pages.
std::optional<StackLayout> layoutFromTifffile(const QByteArray& description, std::size_t pageCount);

/// The number of pages that a tifffile description promises, or 0.
double pagesPromisedByTifffile(const QByteArray& description, const Shape& page);

/// For TIFF's own resolution, in pixels per `unit`. Uncalibrated for what screens and printers use.
Calibration calibrationFromResolution(double x, double y, const std::string& unit);

/// 0 for an unknown unit.
double inSeconds(double time, const QString& unit);

/// `value` if it can be a size, otherwise 1.
double sizeOrOne(double value);

/// The size of a pixel, without the digits that a resolution held as a float lacks.
double pixelSizeFrom(double resolution, double scale = 1);

}  // namespace reticle::tiff
