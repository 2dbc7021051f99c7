#include "compute/kernels/launching.hpp"

#include <utility>

#include "compute/image/tiling.hpp"

namespace reticle {

void forEachLaunch(Device& device, const Region& region, double instructionsPerSample,
                   const std::function<void(const Region&)>& launch, int rowMultiple) {
    constexpr double targetSeconds = 0.03;
    // CUDA's limit on a grid's height and depth.
    constexpr int maxGroups = 65535;
    const bool isNvidia = device.limits().ptxArchitecture > 0;
    const double instructionsPerSecond = device.limits().computeUnits * (isNvidia ? 1e11 : 2e10);

    const auto fits = [&](const Region& part) {
        return part.y.size() <= maxGroups && part.planeCount() <= maxGroups &&
               static_cast<double>(part.sampleCount()) * instructionsPerSample <=
                   instructionsPerSecond * targetSeconds;
    };
    bool isFirst = true;
    forEachPiece(region, {DeviceImage::columnAlignment, rowMultiple}, fits, [&](const Region& part) {
        if (!std::exchange(isFirst, false)) device.checkpoint();
        launch(part);
    });
}

}  // namespace reticle
