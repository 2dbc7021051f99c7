#include "compute/ops/blobs/scales.hpp"

#include <numeric>

#include "compute/base/arithmetic.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/ops/objects/grid.hpp"

namespace reticle {
namespace {

constexpr float noCeiling = std::numeric_limits<float>::infinity();

/// The twin of Detail in scales.cl.
struct Detail {
    float squares, count, oneValue;
};

KernelSpec scalesKernel(const Device& device, std::string entry) {
    KernelSpec spec = flatKernel(device, "blobs/scales.cl", std::move(entry), SampleType::f32);
    spec.lanes = 4;
    return spec;
}

Interval middleOf(Interval whole) {
    constexpr int longest = 4096;
    const int begin = roundDown(std::max(whole.size() - longest, 0) / 2, DeviceImage::columnAlignment);
    return Interval{begin, begin + longest}.within(whole);
}

/// By how much the Laplacian of a level multiplies the deviation of independent noise.
double noiseGain(std::size_t level) {
    // What one of the level's pixels is made of, along one axis.
    std::vector<double> weights{1};
    std::size_t spacing = 1;
    const auto spread = [&](std::initializer_list<double> taps) {
        std::vector<double> result(weights.size() + 3 * spacing);
        for (std::size_t tap = 0; tap < taps.size(); ++tap) {
            for (std::size_t i = 0; i < weights.size(); ++i)
                result[i + tap * spacing] += taps.begin()[tap] * weights[i];
        }
        return result;
    };
    for (; level > 0; --level, spacing *= 2) weights = spread({0.125, 0.375, 0.375, 0.125});
    const std::vector<double> flat = spread({0, 1, 0});
    const std::vector<double> curved = spread({1, -2, 1});
    const auto dot = [](const auto& a, const auto& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    return std::sqrt(2 * dot(flat, flat) * dot(curved, curved) + 2 * dot(flat, curved) * dot(flat, curved));
}

}  // namespace

Scales::Scales(const LazyImage& image, int channel, Reading reading) {
    const ImageInfo& info = image.info();
    Region region = info.region().with(&Region::channels, Interval::at(channel));
    region.x = middleOf(region.x);
    region.y = middleOf(region.y);
    ImageInfo floats = info.asIntensity(SampleType::f32);
    floats.validArea = info.validArea.withFill(std::numeric_limits<double>::quiet_NaN());

    const std::int64_t planes = std::min<std::int64_t>(region.planeCount(), 8);
    for (std::int64_t i = 0; i < planes; ++i) {
        const Region part = region.with(region.plane((2 * i + 1) * region.planeCount() / (2 * planes)));
        const DeviceImage samples = image.read(part);
        const DeviceImage plane(image.device(), floats, part);
        convertSamples(image.device(), samples, plane);
        fillOutsideValidArea(image.device(), plane);
        addPlane(image.device(), plane, reading == Reading::mask ? 1 : noCeiling);
    }
}

void Scales::addPlane(Device& device, DeviceImage plane, float ceiling) {
    for (std::size_t index = 0; std::min(plane.width(), plane.height()) >= 3; ++index, ceiling = noCeiling) {
        const Grid inner(plane.region().grown({-1, -1}), false);
        const int side = std::clamp(static_cast<int>(std::sqrt(inner.pixelCount()) / 64), 1, 16);
        const Extent blocks = inner.items(side, side);
        const Buffer details = device.allocate(blocks.x * sizeof(Detail));
        device.launch(scalesKernel(device, "sum_detail"), blocks, inner, plane, ceiling, side, details);

        const DeviceImage half(device, plane.info(), Shape{plane.width() / 2, plane.height() / 2}.region());
        const Grid halved(half.region(), false);
        const KernelSpec halve = scalesKernel(device, "halve");
        device.launch(halve, halved.items(halve.lanes), halved, plane, ceiling, half);
        plane = half;

        Level& level = index < levels_.size() ? levels_[index] : levels_.emplace_back();
        for (const Detail& detail : device.download<Detail>(details, blocks.x)) {
            level.squares += detail.squares;
            level.count += detail.count;
            if (detail.count > 0) level.magnitudes.push_back(std::abs(detail.oneValue));
        }
    }
}

double Scales::objectSize() const {
    double size = 16;
    double highest = -std::numeric_limits<double>::infinity();
    const auto detailAt = [&](std::size_t index) {
        return std::log(levels_[index].squares / levels_[index].count);
    };
    // Noise that has been interpolated or compressed peaks at the first two levels.
    for (std::size_t index = 2; index + 1 < levels_.size(); ++index) {
        const double here = detailAt(index);
        const double rise = here - detailAt(index - 1);
        const double fall = here - detailAt(index + 1);
        if (!std::isfinite(rise + fall) || rise <= 0 || fall < 0 || here <= highest) continue;
        highest = here;
        // The top of the parabola through the three levels.
        size = std::exp2(static_cast<double>(index) + (rise - fall) / (rise + fall) / 2);
    }
    return std::round(size * 10) / 10;
}

double Scales::noiseAt(double pixels) const {
    if (levels_.empty()) return 0;
    const auto index =
        std::min(static_cast<std::size_t>(std::lround(std::log2(std::max(pixels, 1.0)))), levels_.size() - 1);
    std::vector<float> magnitudes = levels_[index].magnitudes;
    if (magnitudes.empty()) return 0;
    const auto median = magnitudes.begin() + std::ssize(magnitudes) / 2;
    std::ranges::nth_element(magnitudes, median);
    constexpr double medianOfUnitNormal = 0.6745;
    return *median / medianOfUnitNormal / noiseGain(index);
}

}  // namespace reticle
