// Times count-nuclei as a whole, from pixels on the device to the table on the host.

#include <cstdio>

#include "compute/base/stopwatch.hpp"
#include "compute/device/discovery.hpp"
#include "io/image_file.hpp"
#include "io/recipes.hpp"
#include "tests/support/images.hpp"

using namespace reticle;

namespace {

test::ImagePtr mirroredTo(int side, const HostImage& tile) {
    const auto fold = [](int at, int size) { return at / size % 2 == 0 ? at % size : size - 1 - at % size; };
    return test::makeImage({{side, side}, tile.info().type}, [&](int x, int y, PlaneIndex) {
        return test::sampleAt(tile, fold(x, tile.info().shape.width), fold(y, tile.info().shape.height));
    });
}

struct Run {
    double seconds;
    std::size_t nuclei;
    std::vector<StepReport> steps;
};

Run runOnce(Device& device, const Plan& plan) {
    Evaluator evaluator(device);
    evaluator.read(plan.source(), plan.source()->info.region());
    const Stopwatch stopwatch;
    const std::size_t nuclei = evaluator.table(plan.result())->rowCount();
    Run run{stopwatch.seconds(), nuclei};
    for (std::size_t step = 0; step < plan.plannedSteps(); ++step)
        run.steps.push_back(*evaluator.report(plan.result(step)));
    return run;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) throw UsageError("usage: reticle-recipe-bench DEVICE [IMAGE]");
    const Recipe& recipe = *findRecipe("count-nuclei");
    const auto tile = HostImage::copyOf(*(argc > 2 ? openImage(argv[2]) : recipe.sample()));
    const Plan plan(mirroredTo(4096, *tile), recipe.pipeline);
    const std::unique_ptr<Device> device = openDevice(argv[1]);

    // The first run may compile kernels.
    runOnce(*device, plan);
    std::vector<Run> runs(5);
    std::ranges::generate(runs, [&] { return runOnce(*device, plan); });
    std::ranges::sort(runs, {}, &Run::seconds);
    const Run& median = runs[runs.size() / 2];

    std::printf("%s, 4096x4096: %zu nuclei\n", device->info().name.c_str(), median.nuclei);
    for (std::size_t step = 0; step < median.steps.size(); ++step) {
        std::printf("%-15s %9.2f ms", recipe.pipeline[step].operation.c_str(),
                    1000 * median.steps[step].seconds);
        for (const auto& [name, value] : median.steps[step].autoValues)
            std::printf("  %s=%g", name.c_str(), value);
        std::printf("\n");
    }
    std::printf("%-15s %9.2f ms\n", "total", 1000 * median.seconds);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "reticle-recipe-bench: %s\n", error.what());
    return 2;
}
