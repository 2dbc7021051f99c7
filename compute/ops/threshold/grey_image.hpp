#pragma once

#include "compute/ops/registry.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {

/// What the `gray` step makes of an RGB image, without its alpha. Nothing is computed until it is read.
class GreyImage final : public LazyImage {
public:
    explicit GreyImage(const LazyImage& color) : color_(color), info_(greyInfo(color.info())) {}

    /// What the grey of `region` is made from.
    static Region colorRegion(const ImageInfo& color, const Region& region) {
        return withAlignedColumns(region.with(&Region::channels, {0, 3}), color.shape.width);
    }

    /// `color` covers a colorRegion().
    static DeviceImage of(Device& device, const DeviceImage& color) {
        const Arguments defaults(makeStep("gray"), {});
        DeviceImage grey(device, greyInfo(color.info()), color.region().with(&Region::channels, {}));
        operationNamed("gray")
            .bind(defaults, std::span(&color.info(), 1))
            ->compute(device, std::span(&color, 1), grey);
        return grey;
    }

    const ImageInfo& info() const override { return info_; }
    Device& device() const override { return color_.device(); }

    DeviceImage read(const Region& region) const override {
        return of(device(), color_.read(colorRegion(color_.info(), region))).view(region);
    }

    void forEachTile(const Region& region, const TileVisitor& visit) const override {
        color_.forEachTile(colorRegion(color_.info(), region), [&](const DeviceImage& tile) {
            visit(of(device(), tile).view(tile.region().within(region)));
        });
    }

private:
    static ImageInfo greyInfo(ImageInfo info) {
        info.shape.channels = 1;
        info.roles = {};
        return info;
    }

    const LazyImage& color_;
    ImageInfo info_;
};

}  // namespace reticle
