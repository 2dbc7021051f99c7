#include "compute/ops/distance/watershed.hpp"

#include "compute/kernels/launching.hpp"
#include "compute/ops/distance/distance_map.hpp"
#include "compute/ops/objects/pieces.hpp"

namespace reticle {
namespace {

/// The size of Pass in basins.cl.
constexpr std::size_t passBytes = 16;

/// The twin of Shortness in climb.cl.
std::array<float, 8> shortnessOfSteps(const Calibration& calibration) {
    std::array<float, 8> shortness{};
    for (unsigned axes = 1; axes < shortness.size(); ++axes) {
        const auto side = [&](unsigned axis) {
            return (axes >> axis & 1U) * calibration.pixelSize[axis] / calibration.pixelSize[0];
        };
        shortness[axes] = static_cast<float>(1 / std::hypot(side(0), side(1), side(2)));
    }
    return shortness;
}

/// The basins of the distance map of some labels.
class Basins {
public:
    Basins(Device& device, const DeviceImage& objects, bool isVolume)
        : device_(device),
          objects_(objects),
          grid_(objects.region(), isVolume),
          inside_(packForeground(device, grid_, objects)),
          heights_(device, objects.info().asIntensity(SampleType::f32), objects.region()) {
        mapDistances(device, grid_, inside_, 1, heights_);
        forest_ = device.allocate(grid_.pixelCount() * sizeof(std::uint32_t));
        bestPasses_ = device.allocate(grid_.pixelCount() * sizeof(std::uint64_t));
        launchOnPixels("climb", objects_, heights_, shortnessOfSteps(objects.info().calibration), forest_,
                       bestPasses_);
    }

    void merge(Prominence prominence) {
        const auto [passes, count] = listPasses();
        const auto launchOnPasses = [&, passes = passes, count = count](const char* entry,
                                                                        const auto&... values) {
            device_.launch(flatKernel(device_, "distance/merge.cl", entry), flatItems(count), grid_, heights_,
                           passes, count, forest_, bestPasses_, values...);
        };
        for (bool isMerging = count > 0; isMerging;) {
            const Buffer hasMerged = device_.allocateZeroed(sizeof(int));
            launchOnPasses("choose_passes", 1 - prominence.relative, prominence.absolute);
            launchOnPasses("cross_passes", hasMerged);
            isMerging = device_.download<int>(hasMerged, 1).front() != 0;
            device_.checkpoint();
        }
    }

    /// Gives each basin a value of its own, and leaves the background as it is.
    void paint(const DeviceImage& output) { launchOnPixels("paint_basins", forest_, output); }

private:
    template <class... Values>
    void launchOnPixels(const char* entry, const Values&... values) {
        KernelSpec spec = flatKernel(device_, "distance/climb.cl", entry, SampleType::i32);
        spec.lanes = device_.isGpuShaped() ? 2 : lanesFor(device_, sizeof(float));
        device_.launch(spec, grid_.items(spec.lanes), grid_, inside_, values...);
    }

    std::pair<Buffer, std::uint32_t> listPasses() {
        const DeviceImage basins(device_, objects_.info(), objects_.region());
        paint(basins);
        // Enough for round objects. Ragged ones take a second attempt.
        for (auto room = static_cast<std::uint32_t>(grid_.pixelCount() / 8);;) {
            device_.checkpoint();
            const Buffer passes = device_.allocate(room * passBytes);
            const Buffer counter = device_.allocateZeroed(sizeof room);
            launchOnPixels("list_passes", objects_, heights_, basins, room, counter, passes);
            const std::uint32_t count = device_.download<std::uint32_t>(counter, 1).front();
            if (count <= room) return {passes, count};
            room = flatItems(count).x;
        }
    }

    Device& device_;
    DeviceImage objects_;
    Grid grid_;
    Buffer inside_;
    DeviceImage heights_;
    Buffer forest_;
    /// For each basin's peak, the key of the pass that it would cross.
    Buffer bestPasses_;
};

}  // namespace

void splitObjects(Device& device, const DeviceImage& input, bool isVolume, Prominence prominence,
                  const DeviceImage& output) {
    Pieces(device, input, isVolume).paintNumbers(output);
    Basins basins(device, output, isVolume);
    basins.merge(prominence);
    basins.paint(output);
    Pieces(device, output, isVolume).paintNumbers(output);
}

}  // namespace reticle
