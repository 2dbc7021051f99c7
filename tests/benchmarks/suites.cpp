#include "compute/base/text.hpp"
#include "tests/benchmarks/bench_case.hpp"

namespace reticle::bench {
namespace {

struct Row {
    std::string text;
    double targetRatio = 2;
};

const std::string histogram8 = "histogram bins=256 min=0 max=255";
const std::string histogram16 = "histogram bins=65536 min=0 max=65535";
const std::string histogramFloat = "histogram bins=1024 min=-1000 max=1000";

std::string bilateral(int radius) {
    return concat("bilateral radius=", radius, " sigma_space=", radius / 2.0, " sigma_range=30");
}

std::vector<Row> gpuTargets() {
    const auto on = [](const std::string& type, const std::string& content = "noise") {
        return concat(" on ", type, " 8192x8192 ", content);
    };
    return {{histogram8 + on("u8"), 2},
            {histogram8 + on("u8", "constant"), 0},
            {histogram8 + on("u8", "sparse"), 0},
            {histogram16 + on("u16"), 5},
            {histogram16 + on("u16", "constant"), 0},
            {histogram16 + on("u16", "sparse"), 0},
            {histogramFloat + on("f32"), 8},
            {histogramFloat + on("f32", "constant"), 0},
            {histogramFloat + on("f32", "sparse"), 0},
            {"cumsum axis=x" + on("f32"), 2.5},
            {"cumsum axis=y" + on("f32"), 12},
            {"cumsum axis=xy" + on("u8"), 8},
            {"median radius=1" + on("u16"), 5},
            {"median radius=2" + on("u16"), 7},
            {"median radius=3" + on("u16"), 40},
            {"median radius=7" + on("u16"), 50},
            {"median radius=15" + on("u16"), 50},
            {"median radius=2" + on("f32"), 5},
            {"median radius=7" + on("f32"), 100},
            {"dilate shape=square radius=1" + on("u8"), 2},
            {"dilate shape=square radius=15" + on("u8"), 15},
            {"dilate shape=square radius=31" + on("u8"), 15},
            {"dilate radius=15" + on("u16"), 30},
            {"dilate radius=31" + on("u16"), 30},
            {"dilate radius=3 radius_z=3 on u16 512x512x1x256 noise", 20},
            {bilateral(2) + on("f32", "scene"), 2.5},
            {bilateral(7) + on("f32", "scene"), 3},
            {"meanshift radius=7 range=20" + on("u8", "rgb scene"), 3},
            {"sobel" + on("f32"), 2},
            {"rotate angle=30" + on("u8"), 2},
            {"rotate angle=30" + on("f32"), 2},
            {"rotate angle=30 interpolation=cubic" + on("u8"), 2},
            {"rotate angle=30 interpolation=cubic" + on("f32"), 2},
            {"gaussian sigma=4" + on("f32"), 15},
            {"label" + on("u8", "blobs"), 10},
            {"distance" + on("u8", "blobs"), 4}};
}

std::vector<Row> cpuTargets() {
    const auto on = [](const std::string& type, const std::string& content = "noise") {
        return concat(" on ", type, " 4096x4096 ", content);
    };
    return {{histogram8 + on("u8"), 1},
            {histogram16 + on("u16"), 2},
            {"cumsum axis=xy" + on("u8"), 1},
            {"median radius=1" + on("u8"), 2},
            {"median radius=2" + on("u8"), 4},
            {"median radius=3" + on("u8"), 50},
            {"median radius=15" + on("u8"), 2},
            {"median radius=2" + on("u16"), 4},
            {"median radius=7 shape=disk" + on("u16"), 20},
            {"dilate shape=square radius=15" + on("u8"), 1.5},
            {"dilate radius=15" + on("u16"), 4},
            {bilateral(7) + on("u8", "scene"), 1},
            {bilateral(7) + on("f32", "scene"), 2},
            {"meanshift radius=7 range=20 on u8 1024x1024 rgb scene", 5},
            {"sobel" + on("f32"), 2},
            {"gaussian sigma=4" + on("f32"), 2},
            {"rotate angle=30" + on("u8"), 1},
            {"rotate angle=30" + on("f32"), 1},
            {"measure columns=area,x,y" + on("u8", "blobs"), 1},
            {"distance" + on("u8", "blobs"), 1}};
}

std::vector<Row> sweep(DeviceKind kind) {
    const bool isGpu = kind == DeviceKind::gpu;
    const std::string large = isGpu ? " 4096x4096 " : " 2048x2048 ";
    // Peers take minutes over wide windows on anything larger.
    const std::string small = isGpu ? " 1024x1024 " : " 512x512 ";
    const std::string meanShift = "meanshift range=20 radius=";
    std::vector<Row> rows;
    const auto add = [&](const std::string& step, const std::string& image) {
        rows.push_back({concat(step, " on ", image), isGpu ? 2.0 : 1.0});
    };

    for (const std::string type : {"u8", "u16", "f32"}) {
        for (const int radius : {1, 4, 10, 40, 100}) {
            const std::string image = type + (radius > 10 ? small : large) + "scene";
            add(concat("median radius=", radius), image);
            add(concat("dilate radius=", radius), image);
            add(concat("dilate shape=square radius=", radius), type + large + "scene");
        }
        for (const std::string& step :
             {bilateral(1), bilateral(4), bilateral(12), concat("mean radius=2"), concat("mean radius=30"),
              concat("gaussian sigma=1"), concat("gaussian sigma=10"), concat("sobel"), concat("gradient"),
              concat("cumsum axis=x"), concat("cumsum axis=y"), concat("cumsum axis=xy"),
              concat("rotate angle=1"), concat("rotate angle=77 interpolation=nearest"),
              concat("resize scale=0.3"), concat("resize scale=1.5")}) {
            add(step, type + large + "scene");
        }
    }
    const std::vector<std::string> everyday{"median radius=2", "median radius=6", "dilate radius=5",
                                            bilateral(3),      "sobel",           "rotate angle=30",
                                            "cumsum axis=xy",  histogram16};
    for (const std::string& image : {concat("u16 512x512 real"), concat("u16 4001x2999 real"),
                                     concat("u16 64x64x1x1000 noise"), concat("u16", large, "constant"),
                                     concat(isGpu ? "u16 16384x16384 scene" : "u16 8192x8192 scene")}) {
        for (const std::string& step : everyday) add(step, image);
    }
    for (const std::string& step : {concat("median radius=2"), concat("dilate radius=5"), bilateral(3),
                                    concat("rotate angle=30"), meanShift + "3"}) {
        add(step, "u8" + large + "rgb real");
    }
    add(meanShift + "15", "u8" + small + "rgb real");
    add(meanShift + "7", "u8" + large + "real");
    for (const std::string type : {"i16", "i32", "f64"}) {
        for (const std::string step : {"median radius=2", "dilate radius=3", "gaussian sigma=2"})
            add(step, type + large + "noise");
    }
    for (const std::string step : {"median radius=2 shape=disk", "median radius=7 shape=disk"})
        add(step, "u16" + large + "real");
    for (const std::string step :
         {"median radius=1 radius_z=1", "median radius=3 radius_z=3 shape=disk", "dilate radius=2 radius_z=2",
          "gaussian sigma=2 sigma_z=2", "cumsum axis=z"}) {
        add(step, "u16 256x256x1x128 scene");
    }
    return rows;
}

std::vector<BenchCase> casesOf(const std::vector<Row>& rows, const std::vector<std::string>& filters) {
    std::vector<BenchCase> cases;
    for (const Row& row : rows) {
        const auto matches = [&](const std::string& filter) {
            return row.text.find(filter) != std::string::npos;
        };
        if (!filters.empty() && std::ranges::none_of(filters, matches)) continue;
        // NVIDIA's OpenCL grants too little local memory for 65,536 counters.
        cases.emplace_back(row.text, row.targetRatio).openClAllowance =
            row.text.starts_with(histogram16) ? 3 : 1.25;
    }
    return cases;
}

}  // namespace

std::vector<BenchCase> targetCases(DeviceKind kind, const std::vector<std::string>& filters) {
    return casesOf(kind == DeviceKind::gpu ? gpuTargets() : cpuTargets(), filters);
}

std::vector<BenchCase> sweepCases(DeviceKind kind, const std::vector<std::string>& filters) {
    return casesOf(sweep(kind), filters);
}

}  // namespace reticle::bench
