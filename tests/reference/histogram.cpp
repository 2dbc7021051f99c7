#include <numeric>

#include "tests/reference/selected_samples.hpp"

namespace reticle::test {
namespace {

Table tableOf(const std::vector<double>& edges, const std::vector<std::int64_t>& counts) {
    std::vector<std::int64_t> cumulative(counts.size());
    std::partial_sum(counts.begin(), counts.end(), cumulative.begin());
    return {{{"bin_start", std::vector(edges.begin(), edges.end() - 1)},
             {"bin_end", std::vector(edges.begin() + 1, edges.end())},
             {"count", counts},
             {"cumulative", cumulative}}};
}

Expectation histogram(const Arguments& arguments, const Inputs& inputs) {
    Expectation expected = expectEqualTo(inputs.front());
    expected.table = [arguments, input = inputs.front()] {
        const ImageInfo& info = input->info();
        Range data{0, 1};
        if (arguments.isAuto("min") || arguments.isAuto("max"))
            data = selectedRange(*input, info.region().with(&Region::channels, info.dataChannels()));
        double low = arguments.numberUnlessAuto("min").value_or(data.min);
        double high = arguments.numberUnlessAuto("max").value_or(data.max);

        std::vector<double> edges;
        if (arguments.isAuto("bins") && bytesPerSample(info.type) <= 2) {
            edges = equalEdges(low, high + 1, static_cast<int>(high - low) + 1);
        } else {
            const double widening = low == high ? 0.5 : 0;
            low -= widening;
            high += widening;
            edges = equalEdges(low, high, static_cast<int>(arguments.numberUnlessAuto("bins").value_or(256)));
        }
        return tableOfParts(info, arguments.text("per") == "plane", [&](const Region& part) {
            return tableOf(edges, countsBetween(*input, part, edges, high));
        });
    };
    return expected;
}

Cases histogramCases() {
    using enum SampleType;
    const Shape large{1100, 260};
    return joined({casesFor({"histogram"}, everyType),
                   casesFor({"histogram bins=37 min=10.5 max=200 per=plane", "histogram min=20 max=90",
                             "histogram bins=50 min=0 max=200", "histogram bins=700 min=-300 max=400"},
                            fastTypes, Content::scene),
                   {{"histogram bins=256 min=0 max=255", {large, u8}},
                    {"histogram bins=65536 min=0 max=65535", {large, u16}, Content::sparse},
                    {"histogram bins=1000 min=-40000 max=40000", {large, i16}, Content::extremes},
                    {"histogram bins=1024", {large, f32}},
                    {"histogram bins=1048576", {{203, 75}, f32}},
                    {"histogram bins=4000 min=77 max=77.01", {{203, 75}, f32}, Content::scene},
                    {"histogram bins=9 min=300 max=400", {{203, 75}, u8}},
                    {"histogram bins=100", {{203, 75}, i64}, Content::extremes},
                    {"histogram", {{203, 75}, f32}, Content::constant},
                    {"histogram", turnedImage({203, 75}, u8)},
                    {"histogram per=plane", turnedImage({90, 70, 1, 3}, f32)}}});
}

const Registration registration{{"histogram", histogram, histogramCases}};

}  // namespace
}  // namespace reticle::test
