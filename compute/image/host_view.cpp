#include "compute/image/host_view.hpp"

#include <cstring>

namespace reticle {

HostView HostView::compact(std::byte* data, SampleType type, const Region& region) {
    const std::int64_t width = region.x.size();
    return {data, type, region, Strides::forPlanes(region, width, width * region.y.size())};
}

double HostView::sample(PlaneIndex plane, int x, int y) const {
    return visitSampleType(
        type, [&]<class T>(T) { return static_cast<double>(row<T>(plane, y)[x - region.x.begin]); });
}

void copySamples(const HostView& from, const HostView& to) {
    const Region common = from.region.within(to.region);
    if (common.isEmpty()) return;
    const HostView source = from.view(common);
    const HostView target = to.view(common);
    for (std::int64_t index = 0; index < common.planeCount(); ++index) {
        const PlaneIndex plane = common.plane(index);
        for (int y = common.y.begin; y < common.y.end; ++y) {
            std::memcpy(target.row(plane, y), source.row(plane, y), source.rowBytes());
        }
    }
}

}  // namespace reticle
