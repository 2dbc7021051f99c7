#include "compute/ops/distance/distance_map.hpp"

#include "compute/kernels/launching.hpp"

namespace reticle {
namespace {

constexpr int band = 16;
constexpr std::size_t pairBytes = 2 * sizeof(std::int32_t);

SampleType costType(const Grid& grid, const Metric& metric) {
    const bool hasEqualSides = metric.weights == std::array<std::int64_t, 3>{1, 1, 1};
    const bool isSmall =
        std::hypot(grid.width + 2 * band, grid.height + 2 * band, grid.depth + 2 * band) < 0x1p15;
    return hasEqualSides && isSmall ? SampleType::i32 : SampleType::i64;
}

void costAlongRows(Device& device, const Grid& grid, const Buffer& foreground, std::int64_t weight,
                   const DeviceImage& costs) {
    const int rows = device.isGpuShaped() ? 4 : 1;
    KernelSpec spec = flatKernel(device, "distance/rows.cl", "find_gaps", costs.type());
    spec.lanes = lanesFor(device, bytesPerSample(costs.type()));
    spec.defines = {{"ROWS", rows}};
    const Buffer gaps = device.allocate(grid.wordCount() * pairBytes);
    device.launch(spec, grid.items(grid.width), grid, foreground, gaps);
    spec.entry = "cost_along_rows";
    device.launch(spec, grid.items(spec.lanes, rows), grid, foreground, gaps, weight, costs);
}

/// An output of f32 gets the roots of the costs, times `unit`.
void extendCosts(Device& device, Grid lines, bool alongZ, std::int64_t weight, const DeviceImage& costs,
                 float unit, const DeviceImage& output) {
    if (alongZ) std::swap(lines.height, lines.planes);
    KernelSpec spec = flatKernel(device, "distance/lines.cl", "find_anchors", costs.type());
    spec.lanes = device.isGpuShaped() ? 1 : lanesFor(device, bytesPerSample(costs.type()));
    spec.defines = {{"BAND", band}, {"IS_LAST", false}};

    Grid ofAnchors = lines;
    ofAnchors.height = divideUp(lines.height, band) + 1;
    const Buffer anchors = device.allocate(ofAnchors.items(spec.lanes).x * pairBytes);
    constexpr int refinement = 8;
    int spacing = 1;
    while (spacing * refinement < ofAnchors.height - 1) spacing *= refinement;
    for (int known = 0; spacing > 0; known = spacing, spacing /= refinement) {
        device.launch(spec, ofAnchors.items(spec.lanes, spacing), lines, costs, int{alongZ}, weight, spacing,
                      known, anchors);
    }
    spec.entry = "fill_bands";
    spec.defines.back() = {"IS_LAST", isFloat(output.type())};
    device.launch(spec, lines.items(spec.lanes, band), lines, costs, int{alongZ}, weight, anchors, unit,
                  output);
}

}  // namespace

void mapDistances(Device& device, const Grid& grid, const Buffer& foreground, double pixelWidth,
                  const DeviceImage& output) {
    const Metric metric(grid, output.info().calibration);
    const auto unit = static_cast<float>(metric.unit * pixelWidth);
    const ImageInfo costInfo = output.info().asIntensity(costType(grid, metric));
    const DeviceImage alongRows(device, costInfo, output.region());
    costAlongRows(device, grid, foreground, metric.weights[0], alongRows);
    if (grid.depth == 1) return extendCosts(device, grid, false, metric.weights[1], alongRows, unit, output);

    const DeviceImage inPlanes(device, costInfo, output.region());
    extendCosts(device, grid, false, metric.weights[1], alongRows, unit, inPlanes);
    device.checkpoint();
    extendCosts(device, grid, true, metric.weights[2], inPlanes, unit, output);
}

}  // namespace reticle
