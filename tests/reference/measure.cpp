#include <numbers>
#include <set>

#include "compute/base/text.hpp"
#include "tests/reference/shapes.hpp"

namespace reticle::test {
namespace {

bool isMask(const std::vector<Block>& blocks) {
    const ImageKind kind = blocks.front().image->info().kind;
    if (kind != ImageKind::intensity) return kind == ImageKind::mask;
    std::set<Exact> values{0};
    for (const Block& block : blocks) {
        for (int i = 0; i < block.size(); ++i) values.insert(block.value(block.voxel(i)));
    }
    return values.size() <= 2;
}

std::vector<double> labelsOf(const Block& block, bool isMask) {
    if (isMask) return block.components([&](Voxel v) { return block.value(v); }, true);
    std::vector<double> labels(block.size());
    for (int i = 0; i < block.size(); ++i) labels[i] = static_cast<double>(block.value(block.voxel(i)));
    return labels;
}

std::map<double, Voxels> objectsOf(const Block& block, bool isMask) {
    const std::vector<double> labels = labelsOf(block, isMask);
    std::map<double, Voxels> objects;
    for (int i = 0; i < block.size(); ++i) {
        if (labels[i] != 0) objects[labels[i]].push_back(block.voxel(i));
    }
    return objects;
}

double circularityOf(const Voxels& object, const Calibration& calibration) {
    const double area =
        static_cast<double>(object.size()) * calibration.pixelSize[0] * calibration.pixelSize[1];
    return std::min(4 * std::numbers::pi * area / std::pow(perimeterOf(object, calibration), 2), 1.0);
}

/// Fills a table row by row. The cases ask for columns in the table's own order.
class Rows {
public:
    explicit Rows(const std::string& columns) : wanted_(split(columns + ",label,channel,slice,frame", ",")) {}

    bool wants(const std::string& name) const {
        return wanted_.front() == "all" || std::ranges::count(wanted_, name) > 0;
    }

    template <class T>
    void add(const std::string& name, T value, const std::string& suffix = {}) {
        if (!wants(name)) return;
        auto column = std::ranges::find(table.columns, name + suffix, &Column::name);
        if (column == table.columns.end())
            column = table.columns.insert(column, {name + suffix, std::vector<T>{}});
        std::get<std::vector<T>>(column->values).push_back(std::move(value));
    }

    Table table;

private:
    std::vector<std::string> wanted_;
};

void addIntensities(Rows& rows, const Block& block, const Voxels& object, const HostImage& image,
                    int channel) {
    std::vector<Exact> samples;
    for (const Voxel v : object) {
        const Exact sample = sampleAt(image, v.x, v.y, {channel, block.plane(v).slice, block.first.frame});
        if (!std::isnan(sample)) samples.push_back(sample);
    }
    if (samples.empty()) samples.push_back(std::numeric_limits<Exact>::quiet_NaN());
    Exact sum = 0;
    Exact squares = 0;
    for (const Exact sample : samples) sum += sample;
    for (const Exact sample : samples) squares += std::pow(sample - sum / samples.size(), 2);

    const std::string suffix = image.info().dataChannels().size() > 1 ? concat("_c", channel + 1) : "";
    rows.add("mean", static_cast<double>(sum / samples.size()), suffix);
    rows.add("std", static_cast<double>(std::sqrt(squares / samples.size())), suffix);
    const auto [low, high] = std::ranges::minmax(samples);
    for (const auto& [name, value] : {std::pair{"min", low}, {"max", high}, {"sum", sum}}) {
        isFloat(image.info().type) ? rows.add(name, static_cast<double>(value), suffix)
                                   : rows.add(name, static_cast<std::int64_t>(value), suffix);
    }
}

void addShape(Rows& rows, const Voxels& object, const Calibration& calibration, bool isVolume) {
    if (!rows.wants("major")) return;
    if (!isVolume) {
        rows.add("perimeter", perimeterOf(object, calibration));
        rows.add("circularity", circularityOf(object, calibration));
        rows.add("feret", feretOf(object, calibration));
    }
    const auto [variances, angle] = principalAxesOf(object, calibration);
    rows.add("major", std::sqrt((isVolume ? 20 : 16) * variances[0]));
    rows.add("minor", std::sqrt(isVolume ? 20 * variances[2] : 16 * variances[1]));
    if (isVolume) return;
    rows.add("angle", angle);
    rows.add("solidity", solidityOf(object));
}

void addRow(Rows& rows, const Block& block, double label, const Voxels& object,
            const HostImage& intensities) {
    const ImageInfo& info = block.image->info();
    const std::array side = info.calibration.pixelSize;
    const auto count = static_cast<double>(object.size());
    const bool isVolume = block.depth > 1;
    rows.add("label", static_cast<std::int64_t>(label));
    if (info.dataChannels().size() > 1) rows.add("channel", std::int64_t{block.first.channel + 1});
    if (info.shape.slices > block.depth) rows.add("slice", std::int64_t{block.first.slice + 1});
    if (info.shape.frames > 1) rows.add("frame", std::int64_t{block.first.frame + 1});
    rows.add(isVolume ? "volume" : "area", count * side[0] * side[1] * (isVolume ? side[2] : 1));

    constexpr std::array axes{&Voxel::x, &Voxel::y, &Voxel::z};
    const int axisCount = isVolume ? 3 : 2;
    for (int axis = 0; axis < axisCount; ++axis) {
        double sum = 0;
        for (const Voxel v : object) sum += v.*axes[axis];
        rows.add({"xyz"[axis]}, sum / count * side[axis]);
    }
    for (int channel = 0; channel < intensities.info().dataChannels().end; ++channel) {
        addIntensities(rows, block, object, intensities, channel);
    }
    addShape(rows, object, info.calibration, isVolume);
    for (int axis = 0; axis < axisCount; ++axis) {
        rows.add("box", std::ranges::min(object, {}, axes[axis]).*axes[axis] * side[axis],
                 {'_', "xyz"[axis]});
    }
    for (int axis = 0; axis < axisCount; ++axis) {
        const auto [low, high] = std::ranges::minmax(object, {}, axes[axis]);
        rows.add("box", (high.*axes[axis] - low.*axes[axis] + 1) * side[axis],
                 std::array{"_width", "_height", "_depth"}[axis]);
    }
    rows.add("unit", info.calibration.isCalibrated() ? info.calibration.unit : "px");
}

Expectation measure(const Arguments& arguments, const Inputs& inputs) {
    const std::vector<Block> blocks = blocksOf(arguments, inputs.front());
    const bool mask = isMask(blocks);
    Expectation expected =
        expectBlocks(blocks, SampleType::u32, [&](const Block& block) { return labelsOf(block, mask); });
    if (inputs.front()->info().kind == ImageKind::labels2d) expected = expectEqualTo(inputs.front());
    expected.tolerance = Tolerance::rounding;
    expected.table = [blocks, mask, intensities = inputs.back(), columns = arguments.text("columns")] {
        Rows rows(columns);
        // A row that is taken out again gives an empty table its columns.
        addRow(rows, blocks.front(), 0, {{0, 0, 0}}, *intensities);
        for (Column& column : rows.table.columns)
            std::visit([](auto& values) { values.clear(); }, column.values);
        for (const Block& block : blocks) {
            for (const auto& [label, object] : objectsOf(block, mask))
                addRow(rows, block, label, object, *intensities);
        }
        return rows.table;
    };
    return expected;
}

Cases measureCases() {
    Cases cases = objectCases({"measure"}, {"measure volume=true"});
    // Labels from a file, most of them in several pieces.
    cases.push_back({"measure", {{80, 60}}, Content::sparse});
    cases.push_back(
        {"measure volume=true columns=volume,z,box", {{30, 20, 1, 6}, SampleType::u16}, Content::sparse});
    for (const SampleType type : everyType) {
        for (const Content content : {Content::noise, isFloat(type) ? Content::missing : Content::scene}) {
            cases.push_back(
                {"measure", {{70, 30, 2}, type}, content, {"threshold method=manual min=100 channel=2"}});
        }
    }
    return cases;
}

Expectation filterObjects(const Arguments& arguments, const Inputs& inputs) {
    const std::vector<Block> blocks = blocksOf(arguments, inputs.front());
    const bool mask = isMask(blocks);
    return expectBlocks(blocks, SampleType::u32, [&](const Block& block) {
        const std::vector<Voxel> steps = block.neighbours(false);
        const auto isAtEdge = [&](Voxel v) {
            return std::ranges::any_of(steps, [&](Voxel step) { return !block.isValid(v + step); });
        };
        std::vector<double> labels(block.size());
        int last = 0;
        for (const auto& [label, object] : objectsOf(block, mask)) {
            const auto pixels = static_cast<double>(object.size());
            const double roundness = arguments.number("min_circularity");
            if (pixels < arguments.area("min_area") ||
                (!arguments.isAuto("max_area") && pixels > arguments.area("max_area")) ||
                (arguments.flag("exclude_border") && std::ranges::any_of(object, isAtEdge)) ||
                (roundness > 0 && circularityOf(object, block.image->info().calibration) < roundness)) {
                continue;
            }
            ++last;
            for (const Voxel v : object) labels[block.index(v)] = last;
        }
        return labels;
    });
}

Cases filterCases() {
    Cases cases = objectCases(
        {"filter_objects min_area=3 max_area=400 min_circularity=0.6", "filter_objects exclude_border=true"},
        {"filter_objects volume=true min_area=2 exclude_border=true"});
    cases.push_back({"filter_objects min_area=2 exclude_border=true", {{80, 60}}, Content::sparse});
    return cases;
}

const Registration registration{{"measure", measure, measureCases},
                                {"filter_objects", filterObjects, filterCases}};

}  // namespace
}  // namespace reticle::test
