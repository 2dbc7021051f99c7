#include "compute/ops/histogram/counting.hpp"
#include "compute/ops/histogram/plane_columns.hpp"
#include "compute/ops/threshold/summary.hpp"
#include "compute/ops/threshold/threshold.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

template <class T>
Column columnOf(std::string name, const std::vector<Summary>& summaries, T Summary::* field) {
    std::vector<T> values(summaries.size());
    std::ranges::transform(summaries, values.begin(), field);
    return {std::move(name), std::move(values)};
}

double nonZeroFraction(const Selection& selection, std::int64_t count) {
    const BinRule zero(selection.image.device(), selection.image.info().type, {1, {0, 1}, false});
    return static_cast<double>(count - countSamples(selection, zero).front()) / static_cast<double>(count);
}

class Statistics final : public Stage {
public:
    Statistics(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front(), Role::passThrough), perPlane_(arguments.text("per") == "plane") {
        if (inputs.size() > 1) requireBroadcast(inputs.back().shape, info().shape, "within");
    }

    Table table(LazyInputs inputs) override {
        const bool hasObjects = info().kind != ImageKind::intensity;
        std::vector<PlaneIndex> planes;
        std::vector<Summary> summaries;
        std::vector<double> fractions;
        for (int channel = 0; channel < info().dataChannels().end; ++channel) {
            const Region whole = info().region().with(&Region::channels, Interval::at(channel));
            for (int index = 0; index < (perPlane_ ? whole.planeCount() : 1); ++index) {
                planes.push_back(whole.plane(index));
                const Selection selection{.image = *inputs.front(),
                                          .region = perPlane_ ? whole.with(planes.back()) : whole,
                                          .within = inputs.size() > 1 ? inputs.back() : nullptr};
                summaries.push_back(summarize(selection));
                if (hasObjects) fractions.push_back(nonZeroFraction(selection, summaries.back().count));
            }
        }
        Table table{planeColumns(info().shape, perPlane_, planes, 1)};
        table.columns.insert(
            table.columns.end(),
            {columnOf("count", summaries, &Summary::count), columnOf("mean", summaries, &Summary::mean),
             columnOf("std", summaries, &Summary::deviation), columnOf("min", summaries, &Summary::min),
             columnOf("max", summaries, &Summary::max), columnOf("median", summaries, &Summary::median)});
        if (hasObjects) table.columns.push_back({"fraction", std::move(fractions)});
        return table;
    }

private:
    bool perPlane_;
};

}  // namespace

Operation statisticsOperation() {
    return {
        .name = "statistics",
        .title = "Statistics",
        .category = "Measure",
        .help =
            "Gives each channel's count, mean, standard deviation, extremes and median, and for a mask or "
            "labels the fraction of the area or volume that they cover. The image stays as it is.",
        .keywords = {"mean", "average", "std", "porosity", "area fraction", "volume fraction", "coverage",
                     "stats"},
        .parameters = {{.name = "within",
                        .type = ParameterType::step,
                        .defaultValue = std::string(),
                        .help = "Takes only the pixels where this step's result is not zero."},
                       choiceParameter("per", {"image", "plane"},
                                       "One row for all slices and frames, or one for each.")},
        .bind = bindStage<Statistics>,
        .makesTable = true};
}

}  // namespace reticle
