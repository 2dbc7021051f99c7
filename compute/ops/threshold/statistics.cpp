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

std::vector<std::int64_t> countZeros(const Selection& selection) {
    return countSamples(selection,
                        BinRule(selection.image.device(), selection.image.info().type, {1, {0, 1}, false}));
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
        std::vector<std::int64_t> zeros;
        for (int channel = 0; channel < info().dataChannels().end; ++channel) {
            const Selection selection{*inputs.front(),
                                      info().region().with(&Region::channels, Interval::at(channel)),
                                      perPlane_, inputs.size() > 1 ? inputs.back() : nullptr};
            for (int result = 0; result < selection.resultCount(); ++result)
                planes.push_back(selection.region.plane(result));
            std::ranges::copy(summarize(selection), std::back_inserter(summaries));
            if (hasObjects) std::ranges::copy(countZeros(selection), std::back_inserter(zeros));
        }
        std::vector<double> fractions(zeros.size());
        for (std::size_t row = 0; row < zeros.size(); ++row)
            fractions[row] = static_cast<double>(summaries[row].count - zeros[row]) /
                             static_cast<double>(summaries[row].count);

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
