#include <bit>
#include <numeric>

#include "tests/reference/voxels.hpp"

namespace reticle::test {
namespace {

/// Heights are compared to 21 binary digits.
std::vector<float> heightsOf(const Block& block) {
    std::vector<float> heights(block.size());
    for (int i = 0; i < block.size(); ++i) {
        const auto distance = static_cast<float>(block.distanceFromBackground(block.voxel(i)));
        heights[i] = std::bit_cast<float>(std::bit_cast<std::uint32_t>(distance) & ~7U);
    }
    return heights;
}

/// Leads each voxel uphill, then takes the passes one by one from the highest down.
std::vector<double> splitBlock(const Block& block, float absolute, float relative) {
    const std::vector<float> heights = heightsOf(block);
    const std::array side = block.image->info().calibration.pixelSize;
    const std::vector<Voxel> steps = block.neighbours(true);
    std::vector<int> parents(block.size());
    std::iota(parents.begin(), parents.end(), 0);
    std::vector<std::tuple<float, int, int>> passes;
    for (int i = 0; i < block.size(); ++i) {
        const Voxel here = block.voxel(i);
        float steepest = -1;
        for (const Voxel step : steps) {
            if (block.value(here) == 0 || block.value(here + step) != block.value(here)) continue;
            const int next = block.index(here + step);
            if (next > i) passes.emplace_back(std::min(heights[i], heights[next]), i, next);
            const auto shortness = static_cast<float>(
                side[0] / std::hypot(step.x * side[0], step.y * side[1], step.z * side[2]));
            const float slope = heights[next] == heights[i] ? 0 : (heights[next] - heights[i]) * shortness;
            if ((slope > 0 || (slope == 0 && next < i)) && slope > steepest)
                std::tie(steepest, parents[i]) = std::pair{slope, next};
        }
    }
    const auto peakOf = [&](int i) {
        while (parents[i] != i) i = parents[i];
        return i;
    };
    std::ranges::sort(passes, std::greater{});
    for (const auto& [height, a, b] : passes) {
        int lower = peakOf(a);
        int higher = peakOf(b);
        if (std::pair{heights[lower], -lower} > std::pair{heights[higher], -higher}) std::swap(lower, higher);
        if (height >= std::fma(heights[lower], 1 - relative, -absolute)) parents[lower] = higher;
    }
    return block.components([&](Voxel v) { return block.value(v) == 0 ? 0 : peakOf(block.index(v)) + 1; },
                            true);
}

Expectation splitTouching(const Arguments& arguments, const Inputs& inputs) {
    return expectBlocks(blocksOf(arguments, inputs.front()), SampleType::u32, [&](const Block& block) {
        if (arguments.isAuto("tolerance")) return splitBlock(block, 0.4F, 0.05F);
        return splitBlock(block, static_cast<float>(arguments.length("tolerance")), 0);
    });
}

Cases splitCases() {
    return objectCases({"split", "split tolerance=0", "split tolerance=2"}, {"split volume=true"});
}

const Registration registration{{"split", splitTouching, splitCases}};

}  // namespace
}  // namespace reticle::test
