#pragma once

#include "compute/device/device.hpp"
#include "compute/pipeline/lazy_image.hpp"

namespace reticle {

/// The samples that a histogram or statistic is taken over. What a warp filled in is never among them.
struct Selection {
    const LazyImage& image;
    Region region;
    /// Gives a result for each plane, in storage order, and not one for all.
    bool perPlane = false;
    /// Keeps only the pixels where this is not zero. See broadcastRegion() for its shape.
    const LazyImage* within = nullptr;

    /// For histograms only: cuts the image into this many cells across and down, each with bins of its own.
    Extent cells;

    int cellCount() const { return cells.x * cells.y; }
    /// What one result is taken over.
    Selection part(int result) const {
        return {image, perPlane ? region.with(region.plane(result)) : region, false, within};
    }
    int resultCount() const { return perPlane ? static_cast<int>(region.planeCount()) : 1; }
};

/// One launch of a kernel that includes walk.cl.
struct Walk {
    /// The kernel's SELECTION, for the rest to be added to.
    KernelArguments arguments;
    /// The launch adds to `results` results from `firstResult` on, with `groups` groups for each.
    int firstResult;
    int results;
    int groups;

    void launch(Device& device, const KernelSpec& spec, int rowsOfGroups = 1) const {
        device.launchWith(spec, {groups * spec.group.x, rowsOfGroups, results}, arguments);
    }

    /// Launches a kernel whose last parameter takes two numbers from each group, and fetches those.
    std::vector<double> pairsOfGroups(Device& device, const KernelSpec& spec, SampleType type);
};

/// The inverse of Region::plane().
int planeNumber(const Region& region, PlaneIndex plane);

KernelSpec walkKernel(const Selection& selection, std::string file, std::string entry);

/// `windows` is how many groups will look at each sample.
void forEachWalk(const Selection& selection, const KernelSpec& spec, int windows,
                 const std::function<void(Walk&)>& visit);

// An operand with one channel, slice or frame serves all of an image's.

/// Throws a UsageError, which calls the operand `name`, unless it can serve the image.
void requireBroadcast(const Shape& operand, const Shape& image, std::string_view name);

/// The part of the operand that serves `region`.
Region broadcastRegion(const Shape& operand, Region region);

/// Fills an INPUT parameter so that it has the planes of `region`.
void addBroadcast(KernelArguments& arguments, const DeviceImage& operand, const Region& region);

}  // namespace reticle
