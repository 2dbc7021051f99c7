#include "compute/base/error.hpp"
#include "compute/ops/families.hpp"
#include "compute/ops/histogram/counting.hpp"
#include "compute/ops/histogram/equalize.hpp"
#include "compute/ops/histogram/plane_columns.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

class Histogram final : public Stage {
public:
    Histogram(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front(), Role::passThrough),
          bins_(arguments.numberUnlessAuto("bins")),
          min_(arguments.numberUnlessAuto("min")),
          max_(arguments.numberUnlessAuto("max")),
          perPlane_(arguments.text("per") == "plane") {
        if (min_ && max_ && *min_ > *max_)
            throw UsageError(concat("min (", *min_, ") is above max (", *max_, "). Swap them"));
    }

    Table table(LazyInputs inputs) override {
        const LazyImage& image = *inputs.front();
        const Region data = info().region().with(&Region::channels, info().dataChannels());
        const Binning binning = binningFor(image, data);
        requireRoomFor(binning.bins * (perPlane_ ? data.planeCount() : data.channels.size()));

        const BinRule rule(image.device(), info().type, binning);
        std::vector<PlaneIndex> planes;
        std::vector<std::int64_t> counts;
        for (int channel = data.channels.begin; channel < data.channels.end; ++channel) {
            const Selection selection{image, data.with(&Region::channels, Interval::at(channel)), perPlane_};
            std::ranges::copy(countSamples(selection, rule), std::back_inserter(counts));
            for (int result = 0; result < selection.resultCount(); ++result)
                planes.push_back(selection.region.plane(result));
        }

        std::vector<double> starts(counts.size());
        std::vector<double> ends(counts.size());
        std::vector<std::int64_t> cumulative(counts.size());
        for (std::size_t row = 0; row < counts.size(); ++row) {
            const int bin = static_cast<int>(row % binning.bins);
            starts[row] = binning.edge(bin);
            ends[row] = binning.edge(bin + 1);
            cumulative[row] = counts[row] + (bin > 0 ? cumulative[row - 1] : 0);
        }
        Table table{planeColumns(info().shape, perPlane_, planes, binning.bins)};
        table.columns.push_back({"bin_start", std::move(starts)});
        table.columns.push_back({"bin_end", std::move(ends)});
        table.columns.push_back({"count", std::move(counts)});
        table.columns.push_back({"cumulative", std::move(cumulative)});
        return table;
    }

private:
    static void requireRoomFor(std::int64_t rows) {
        constexpr std::int64_t maxRows = 1 << 25;
        if (rows > maxRows) {
            throw UsageError(concat("the table would have ", rows, " rows, and ", maxRows,
                                    " is the most. Use fewer bins, or per=image"));
        }
    }

    Binning binningFor(const LazyImage& image, const Region& data) {
        Range range = min_ && max_ ? Range{} : sampleRange(image, data).value_or(Range{0, 1});
        range.min = min_.value_or(std::min(range.min, max_.value_or(range.min)));
        range.max = max_.value_or(std::max(range.max, range.min));
        const Binning binning =
            bins_ ? Binning::over(range, static_cast<int>(*bins_)) : Binning::forData(info().type, range);
        if (!bins_) reportAutoValue("bins", binning.bins);
        if (!min_) reportAutoValue("min", range.min);
        if (!max_) reportAutoValue("max", range.max);
        return binning;
    }

    std::optional<double> bins_;
    std::optional<double> min_;
    std::optional<double> max_;
    bool perPlane_;
};

Operation histogramOperation() {
    return {.name = "histogram",
            .title = "Histogram",
            .category = "Measure",
            .help =
                "Counts each channel's samples in equal bins, half-open but for the last, and leaves the "
                "image as it is. Samples outside the range are not counted.",
            .keywords = {"distribution", "counts", "bins", "frequency", "cumulative histogram"},
            .parameters = {{.name = "bins",
                            .type = ParameterType::integer,
                            .defaultValue = Auto{},
                            .help = "How many bins. auto gives one for each value of 8- and 16-bit data, and "
                                    "otherwise 256.",
                            .range = {1, 1 << 20},
                            .slider = {2, 1024}},
                           {.name = "min",
                            .type = ParameterType::level,
                            .defaultValue = Auto{},
                            .help = "Where the first bin starts. auto takes the least sample."},
                           {.name = "max",
                            .type = ParameterType::level,
                            .defaultValue = Auto{},
                            .help = "The greatest value that is counted. auto takes the greatest sample."},
                           choiceParameter("per", {"image", "plane"},
                                           "One histogram for all slices and frames, or one for each.")},
            .bind = bindStage<Histogram>,
            .makesTable = true};
}

}  // namespace

std::vector<Operation> histogramOperations() {
    return {histogramOperation(), equalizeOperation()};
}

}  // namespace reticle
