#include "compute/ops/morphology/sweep_plan.hpp"

#include <map>

#include "compute/base/arithmetic.hpp"

namespace reticle {
namespace {

/// Slice and row, in order.
using Rows = std::vector<std::pair<int, int>>;

/// Each of these columns in each of these rows.
struct Layer {
    std::vector<int> columns;
    Rows rows;
};

/// Each layer's columns include those of the next.
using Chain = std::vector<Layer>;

/// The parts of the runs that lie in `section`, widest first. Columns count from the section's first.
std::vector<Layer> layersOf(const std::vector<Run>& runs, Interval section) {
    std::map<std::pair<int, int>, Rows> rowsByExtent;
    for (const Run& run : runs) {
        const Interval part = run.x.within(section).shifted(-section.begin);
        if (part.size() > 0) rowsByExtent[{part.begin, part.end}].emplace_back(run.z, run.y);
    }
    std::map<Rows, std::vector<int>> columnsByRows;
    for (auto& [extent, rows] : rowsByExtent) {
        std::ranges::sort(rows);
        std::vector<int>& columns = columnsByRows[rows];
        for (int x = extent.first; x < extent.second; ++x) columns.push_back(x);
    }
    std::vector<Layer> layers;
    layers.reserve(columnsByRows.size());
    for (const auto& [rows, columns] : columnsByRows) layers.push_back({columns, rows});
    std::ranges::sort(layers, std::greater{}, [](const Layer& layer) { return layer.columns.size(); });
    return layers;
}

std::vector<Chain> chainsOf(std::vector<Layer> layers) {
    std::vector<Chain> chains;
    for (Layer& layer : layers) {
        const auto wider = std::ranges::find_if(chains, [&](const Chain& chain) {
            return std::ranges::includes(chain.back().columns, layer.columns);
        });
        (wider == chains.end() ? chains.emplace_back() : *wider).push_back(std::move(layer));
    }
    return chains;
}

/// Appends strokes of one cell, joining those that are adjacent along `axis`. Gives the new end.
int appendJoined(std::vector<Stroke>& strokes, const std::vector<Stroke>& cells,
                 std::int32_t Stroke::* axis) {
    const std::size_t first = strokes.size();
    for (const Stroke& cell : cells) {
        const bool continues = strokes.size() > first && strokes.back().z == cell.z &&
                               strokes.back().*axis + strokes.back().count == cell.*axis;
        if (continues) {
            ++strokes.back().count;
        } else {
            strokes.push_back(cell);
        }
    }
    return static_cast<int>(strokes.size());
}

void appendChain(SweepPlan& plan, const Chain& chain, int firstColumn) {
    plan.reach = std::max(plan.reach, chain.front().columns.back());
    for (std::size_t i = 0; i < chain.size(); ++i) {
        std::vector<Stroke> rows;
        for (const auto& [z, y] : chain[i].rows) rows.push_back({firstColumn, y, z, 1});
        std::vector<Stroke> columns;
        for (const int x : chain[i].columns) {
            const bool isReadLater =
                i + 1 < chain.size() && std::ranges::binary_search(chain[i + 1].columns, x);
            if (!isReadLater) columns.push_back({x, 0, 0, 1});
        }
        plan.steps.push_back({i == 0 ? 1 : 0, appendJoined(plan.strokes, rows, &Stroke::y),
                              appendJoined(plan.strokes, columns, &Stroke::x)});
    }
}

}  // namespace

SweepPlan planSweep(const std::vector<Run>& runs, int alignment, int maxReach) {
    Interval extent = runs.empty() ? Interval{0, 0} : runs.front().x;
    for (const Run& run : runs)
        extent = {std::min(extent.begin, run.x.begin), std::max(extent.end, run.x.end)};

    SweepPlan plan;
    for (int first = roundDown(extent.begin, alignment); first < extent.end; first += maxReach) {
        for (const Chain& chain : chainsOf(layersOf(runs, {first, first + maxReach})))
            appendChain(plan, chain, first);
    }
    return plan;
}

}  // namespace reticle
