#include "tests/reference/voxels.hpp"

namespace reticle::test {

Block::Block(ImagePtr image, PlaneIndex first, int depth)
    : image(std::move(image)),
      first(first),
      width(this->image->info().shape.width),
      height(this->image->info().shape.height),
      depth(depth) {
    for (int y = 0; y < height; ++y) spans_.push_back(this->image->info().validArea.span(y, width));
}

Exact Block::value(Voxel v) const {
    const Exact sample = isValid(v) ? sampleAt(*image, v.x, v.y, plane(v)) : 0;
    if (std::isnan(sample) || sample == 0) return 0;
    return image->info().kind == ImageKind::mask ? 1 : sample;
}

std::vector<Voxel> Block::neighbours(bool diagonally) const {
    std::vector<Voxel> steps;
    for (int i = 0; i < 27; ++i) {
        const Voxel step{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        const int axes = std::abs(step.x) + std::abs(step.y) + std::abs(step.z);
        if ((axes == 1 || (axes > 1 && diagonally)) && (step.z == 0 || depth > 1)) steps.push_back(step);
    }
    return steps;
}

std::vector<double> Block::components(const std::function<Exact(Voxel)>& key, bool diagonally) const {
    const std::vector<Voxel> steps = neighbours(diagonally);
    std::vector<double> numbers(size());
    int count = 0;
    for (int start = 0; start < size(); ++start) {
        const Exact own = numbers[start] == 0 ? key(voxel(start)) : 0;
        if (own == 0) continue;
        numbers[start] = ++count;
        for (std::vector<Voxel> waiting{voxel(start)}; !waiting.empty();) {
            const Voxel here = waiting.back();
            waiting.pop_back();
            for (const Voxel step : steps) {
                const Voxel next = here + step;
                if (!contains(next) || numbers[index(next)] != 0 || key(next) != own) continue;
                numbers[index(next)] = count;
                waiting.push_back(next);
            }
        }
    }
    return numbers;
}

Exact Block::distanceFromBackground(Voxel v) const {
    const auto [sideX, sideY, sideZ] = image->info().calibration.pixelSize;
    const Exact alongY = sideY / sideX;
    const Exact alongZ = sideZ / sideX;
    Exact least = std::numeric_limits<Exact>::infinity();
    const auto outwards = [&](int centre, int size, Exact side, Exact soFar, const auto& visit) {
        for (int step = 0; step < size && soFar + step * side * step * side < least; ++step) {
            for (const int at : {centre - step, centre + step}) {
                if (at >= 0 && at < size) visit(at, soFar + step * side * step * side);
            }
        }
    };
    outwards(v.z, depth, alongZ, 0, [&](int z, Exact byZ) {
        outwards(v.y, height, alongY, byZ, [&](int y, Exact byY) {
            outwards(v.x, width, 1, byY, [&](int x, Exact squared) {
                if (value({x, y, z}) == 0) least = std::min(least, squared);
            });
        });
    });
    return std::sqrt(least);
}

std::vector<Block> blocksOf(const Arguments& arguments, const ImagePtr& image) {
    const ImageInfo& info = image->info();
    const int depth = arguments.flag("volume") || info.kind == ImageKind::labels3d ? info.shape.slices : 1;
    std::vector<Block> blocks;
    for (std::int64_t index = 0; index < info.region().planeCount(); ++index) {
        const PlaneIndex plane = info.region().plane(index);
        if (plane.slice % depth == 0 && info.dataChannels().contains(plane.channel)) {
            blocks.emplace_back(image, plane, depth);
        }
    }
    return blocks;
}

Expectation expectBlocks(const std::vector<Block>& blocks, SampleType type,
                         const std::function<std::vector<double>(const Block&)>& valuesOf) {
    const auto values = std::make_shared<std::vector<std::vector<double>>>();
    for (const Block& block : blocks) values->push_back(valuesOf(block));
    Shape shape = blocks.front().image->info().shape;
    shape.channels = blocks.back().first.channel + 1;
    return {shape, type, Tolerance::exact,
            [block = blocks.front(), shape, values](int x, int y, PlaneIndex plane) {
                const int stack = (plane.frame * shape.slices + plane.slice) / block.depth;
                return (*values)[stack * shape.channels + plane.channel]
                                [block.index({x, y, plane.slice % block.depth})];
            }};
}

Cases objectCases(const std::vector<std::string>& flatSteps, const std::vector<std::string>& volumeSteps) {
    const Calibration unequal{{0.5, 0.75, 2}, "um"};
    const std::string patches = "threshold method=manual min=120 channel=1";
    const std::string speckle = "threshold method=manual min=150 channel=1";
    Cases cases;
    const auto add = [&](const std::string& step, Shape shape, const Calibration& calibration) {
        const ImageInfo mask{.shape = shape, .kind = ImageKind::mask, .calibration = calibration};
        const ImageInfo picture{.shape = shape, .calibration = calibration};
        cases.push_back({step, mask, Content::sparse});
        cases.push_back({step, picture, Content::scene, {patches}});
        cases.push_back({step, picture, Content::noise, {speckle}});
        cases.push_back(
            {step,
             picture,
             Content::scene,
             {patches, shape.slices > 3 ? "label connectivity=6 volume=true" : "label connectivity=4"}});
    };
    for (const std::string& step : flatSteps) {
        for (const Shape shape :
             {Shape{1, 1}, Shape{1, 40}, Shape{64, 1}, Shape{203, 150}, Shape{33, 10, 2, 3, 2}}) {
            add(step, shape, {});
        }
        add(step, {96, 48}, unequal);
        cases.push_back({step, {.shape = {40, 20, 2}, .roles = {.alpha = true}}, Content::constant});
        cases.push_back({step, {{90, 70}}, Content::scene, {patches, "rotate angle=20 fill=255"}});
    }
    for (const std::string& step : volumeSteps) {
        add(step, {70, 35, 1, 19}, {});
        add(step, {33, 20, 2, 5, 2}, unequal);
    }
    return cases;
}

}  // namespace reticle::test
