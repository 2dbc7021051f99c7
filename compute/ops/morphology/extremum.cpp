#include "compute/ops/morphology/extremum.hpp"

#include "compute/kernels/border.hpp"
#include "compute/kernels/launching.hpp"
#include "compute/ops/morphology/sweep_plan.hpp"

namespace reticle {
namespace {

constexpr int smallWindowRows = 4;
constexpr int cpuRows = 8;
constexpr int cpuTileBytes = 2048;
constexpr int widestReachBytes = 2048;

/// The twin of Sweep in extremes.cl.
struct Sweep {
    std::int32_t stepCount, reach, firstSlice, sliceCount, result;
};

/// Offsets as large as the image never fall inside it.
Halo haloOf(const Window& window, const Shape& image) {
    const auto* mask = std::get_if<Mask>(&window);
    const Halo whole = mask != nullptr ? Halo{mask->width / 2, mask->height / 2, mask->depth / 2}
                                       : std::get<Footprint>(window).halo();
    return {std::min(whole.x, image.width - 1), std::min(whole.y, image.height - 1),
            std::min(whole.z, image.slices - 1)};
}

std::vector<Run> runsOf(const Mask& mask) {
    std::vector<Run> runs;
    for (int z = 0; z < mask.depth; ++z) {
        for (int y = 0; y < mask.height; ++y) {
            for (int x = 0; x < mask.width; ++x) {
                if (!mask.at(x, y, z)) continue;
                if (x > 0 && mask.at(x - 1, y, z)) {
                    ++runs.back().x.end;
                } else {
                    runs.push_back(
                        {Interval::at(x - mask.width / 2), y - mask.height / 2, z - mask.depth / 2});
                }
            }
        }
    }
    return runs;
}

std::vector<Run> runsWithin(Halo halo, const Window& window, bool isMirrored) {
    const auto* mask = std::get_if<Mask>(&window);
    std::vector<Run> runs = mask != nullptr ? runsOf(*mask) : std::get<Footprint>(window).runs();
    for (Run& run : runs) {
        if (isMirrored) run = {{1 - run.x.end, 1 - run.x.begin}, -run.y, -run.z};
        run.x = run.x.within(Interval::at(0).grown(halo.x));
    }
    std::erase_if(runs, [&](const Run& run) {
        return run.x.size() == 0 || std::abs(run.y) > halo.y || std::abs(run.z) > halo.z;
    });
    return runs;
}

/// Single cells up to `spread` from the centre, close enough for boxes of `radius` on them to leave no gap.
std::vector<Run> lattice(Halo spread, Halo radius) {
    const auto offsets = [](int furthest, int half) {
        std::vector<int> found;
        for (int offset = -furthest; offset < furthest; offset += 2 * half + 1) found.push_back(offset);
        found.push_back(furthest);
        return found;
    };
    std::vector<Run> cells;
    for (const int z : offsets(spread.z, radius.z)) {
        for (const int y : offsets(spread.y, radius.y)) {
            for (const int x : offsets(spread.x, radius.x)) cells.push_back({Interval::at(x), y, z});
        }
    }
    return cells;
}

/// A bit for each cell, row by row, if the window lies within 3×3.
std::optional<int> smallWindowCells(const std::vector<Run>& runs) {
    int cells = 0;
    for (const Run& run : runs) {
        if (!Interval{-1, 2}.contains(run.x) || std::abs(run.y) > 1 || run.z != 0) return std::nullopt;
        cells |= ((1 << run.x.size()) - 1) << (3 * (run.y + 1) + run.x.begin + 1);
    }
    return cells;
}

KernelSpec smallWindowKernel(const Device& device, SampleType type, int cells, const Define& direction) {
    return {.file = "ops/morphology/small_window.cl",
            .entry = "small_window",
            .group = stripGroup(device),
            .type = type,
            .lanes = lanesFor(device, bytesPerSample(type)),
            .defines = {{"ROWS", smallWindowRows}, {"CELLS", cells}, direction}};
}

KernelSpec sweepKernel(const Device& device, SampleType type, const Define& direction) {
    const int bytes = bytesPerSample(type);
    if (!device.isGpuShaped()) {
        return {.file = "ops/morphology/sweep_rows.cl",
                .entry = "sweep_rows",
                .type = type,
                .lanes = lanesFor(device, bytes),
                .defines = {{"ROWS", cpuRows},
                            {"TILE_COLUMNS", cpuTileBytes / bytes},
                            {"MAX_REACH", widestReachBytes / bytes},
                            direction}};
    }
    const int side = bytes <= 2 ? 8 : 4;
    return {.file = "ops/morphology/sweep_blocks.cl",
            .entry = "sweep_blocks",
            .group = {std::min(128, device.limits().maxGroupSize)},
            .type = type,
            .lanes = side,
            .defines = {{"ROWS", side}, direction}};
}

Extent sweepItems(const Device& device, const KernelSpec& spec, int reach, const DeviceImage& output) {
    if (!device.isGpuShaped()) return stripItems(output, cpuTileBytes / bytesPerSample(spec.type), cpuRows);
    const Extent blocks = stripItems(output, spec.lanes, spec.lanes);
    return {divideUp((blocks.x + reach) * blocks.y, spec.group.x - reach) * spec.group.x, 1, blocks.z};
}

}  // namespace

Extremum::Extremum(Kind kind, Window window, const Shape& image)
    : kind_(kind), window_(std::move(window)), halo_(haloOf(window_, image)) {}

void Extremum::apply(Device& device, const DeviceImage& input, const DeviceImage& output, Result result,
                     const DeviceImage& other) {
    if (!lastPass_) plan(device, input.type());
    // The kernels skip slices outside the image, which spares a stack the copy.
    Region region = output.region();
    region.slices = region.grown(halo_).within(input.info().region()).slices;
    const double neutral = std::numeric_limits<double>::infinity() * (kind_ == Kind::erosion ? 1 : -1);
    DeviceImage source =
        withBorder(device, input, region, {halo_.x, halo_.y}, {BorderRule::constant, neutral});

    if (smallBox_) {
        region = region.grown({spread_.x, spread_.y});
        region.x.begin = roundDown(region.x.begin, DeviceImage::columnAlignment);
        const DeviceImage boxed(device, input.info(), region);
        run(device, *smallBox_, source, boxed, Result::extreme, boxed);
        source = boxed;
    }
    run(device, *lastPass_, source, output, result, other);
}

void Extremum::plan(Device& device, SampleType type) {
    // Up to here, reading more rows and columns costs less than a second pass over the image.
    constexpr int widestSinglePass = 40;
    constexpr int smallRadius = 15;
    const auto firstRadius = [](int radius) { return radius > widestSinglePass ? smallRadius : radius; };
    const Halo first{firstRadius(halo_.x), firstRadius(halo_.y)};

    const auto* footprint = std::get_if<Footprint>(&window_);
    const bool isLarge = first.x < halo_.x || first.y < halo_.y || (halo_.z > 0 && halo_.y > 1);
    if (footprint != nullptr && footprint->form == Footprint::Form::box && isLarge) {
        spread_ = {halo_.x - first.x, halo_.y - first.y, halo_.z};
        smallBox_ = passFor(device, type, runsWithin(first, window_, false));
        lastPass_ = passFor(device, type, lattice(spread_, first));
    } else {
        lastPass_ = passFor(device, type, runsWithin(halo_, window_, kind_ == Kind::dilation));
    }
}

Extremum::Pass Extremum::passFor(Device& device, SampleType type, const std::vector<Run>& runs) const {
    const Define direction("DILATES", kind_ == Kind::dilation);
    const bool isFastType = type == SampleType::u8 || type == SampleType::u16 || type == SampleType::f32;
    if (const std::optional<int> cells = smallWindowCells(runs); cells && isFastType) {
        const KernelSpec spec = smallWindowKernel(device, type, *cells, direction);
        if (device.isReady(spec)) return {.spec = spec, .instructionsPerSample = 10};
    }
    Pass pass{.spec = sweepKernel(device, type, direction)};
    const int lanes = pass.spec.lanes;
    const int maxReach =
        device.isGpuShaped() ? pass.spec.group.x / 2 * lanes : widestReachBytes / bytesPerSample(type);
    const SweepPlan sweep = planSweep(runs, lanes, maxReach);
    if (!sweep.steps.empty()) {
        pass.steps = device.upload(sweep.steps);
        pass.strokes = device.upload(sweep.strokes);
    }
    pass.stepCount = static_cast<int>(sweep.steps.size());
    pass.reach = divideUp(sweep.reach, lanes);
    for (const Stroke& stroke : sweep.strokes)
        pass.instructionsPerSample += (stroke.count + 1) * bytesPerSample(type) / 2.0;
    return pass;
}

void Extremum::run(Device& device, const Pass& pass, const DeviceImage& input, const DeviceImage& output,
                   Result result, const DeviceImage& other) {
    const bool isSmallWindow = pass.spec.entry == "small_window";
    forEachLaunch(device, output.region(), pass.instructionsPerSample, [&](const Region& part) {
        // An output's columns may reach further out than a view of the input can.
        const DeviceImage from = input.view(part.with(&Region::x, input.region().x));
        const DeviceImage to = output.view(part);
        if (isSmallWindow) {
            device.launch(pass.spec, stripItems(to, pass.spec.lanes, smallWindowRows), from, other.view(part),
                          to, result);
            return;
        }
        const Sweep sweep{pass.stepCount, pass.reach, part.slices.begin, input.info().shape.slices,
                          static_cast<int>(result)};
        device.launch(pass.spec, sweepItems(device, pass.spec, pass.reach, to), from, other.view(part), to,
                      sweep, pass.steps, pass.strokes);
    });
}

}  // namespace reticle
