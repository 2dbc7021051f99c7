#include <set>

#include "tests/reference/voxels.hpp"

namespace reticle::test {
namespace {

Expectation label(const Arguments& arguments, const Inputs& inputs) {
    const bool diagonally = arguments.text("connectivity") == "8" || arguments.text("connectivity") == "26";
    return expectBlocks(blocksOf(arguments, inputs.front()), SampleType::u32, [&](const Block& block) {
        return block.components([&](Voxel v) { return block.value(v); }, diagonally);
    });
}

Cases labelCases() {
    Cases cases = objectCases({"label", "label connectivity=4"},
                              {"label volume=true", "label volume=true connectivity=6"});
    for (const SampleType type : {SampleType::u8, SampleType::i64, SampleType::f32}) {
        for (const Content content : {Content::scene, Content::extremes, Content::missing}) {
            cases.push_back({"label", {{75, 31}, type}, content});
            cases.push_back({"label volume=true", {{40, 9, 1, 4}, type}, content});
        }
    }
    return cases;
}

Expectation fillHoles(const Arguments& arguments, const Inputs& inputs) {
    return expectBlocks(blocksOf(arguments, inputs.front()), SampleType::u8, [](const Block& block) {
        std::vector<double> gaps = block.components([&](Voxel v) { return block.value(v) == 0; }, false);
        const std::vector<Voxel> steps = block.neighbours(false);
        std::set<double> open;
        for (int i = 0; i < block.size(); ++i) {
            const auto leadsOut = [&](Voxel step) { return !block.contains(block.voxel(i) + step); };
            if (gaps[i] != 0 && std::ranges::any_of(steps, leadsOut)) open.insert(gaps[i]);
        }
        for (double& gap : gaps) gap = open.contains(gap) ? 0 : 255;
        return gaps;
    });
}

Expectation distance(const Arguments& arguments, const Inputs& inputs) {
    const ImageInfo& info = inputs.front()->info();
    const std::vector<Block> blocks = blocksOf(arguments, inputs.front());
    const double unit = arguments.flag("calibrated") ? info.calibration.pixelSize[0] : 1;
    Shape shape = info.shape;
    shape.channels = info.dataChannels().size();
    return {shape, SampleType::f32, info.calibration.isCalibrated() ? Tolerance::rounding : Tolerance::exact,
            [blocks, unit](int x, int y, PlaneIndex plane) {
                const int z = plane.slice % blocks.front().depth;
                plane.slice -= z;
                return std::ranges::find(blocks, plane, &Block::first)->distanceFromBackground({x, y, z}) *
                       unit;
            }};
}

const Registration registration{
    {"label", label, labelCases},
    {"fill_holes", fillHoles, [] { return objectCases({"fill_holes"}, {"fill_holes volume=true"}); }},
    {"distance", distance,
     [] { return objectCases({"distance"}, {"distance volume=true calibrated=false"}); }}};

}  // namespace
}  // namespace reticle::test
