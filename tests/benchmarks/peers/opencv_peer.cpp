// OpenCV on the CPU, with its own threads.

#include <opencv2/imgproc.hpp>

#include "compute/base/stopwatch.hpp"
#include "tests/benchmarks/peers/peer.hpp"
#include "tests/benchmarks/timing.hpp"

namespace reticle::bench {
namespace {

using Filter = std::function<void(const cv::Mat& in, cv::Mat& out)>;

int interpolationOf(const PeerTask& task) {
    const std::string& name = task.text("interpolation");
    if (name == "nearest") return cv::INTER_NEAREST;
    return name == "linear" ? cv::INTER_LINEAR : cv::INTER_CUBIC;
}

Filter windowFilterFor(const PeerTask& task) {
    const std::string& operation = task.operation;
    const int side = 2 * task.radius() + 1;
    if (operation == "median" && task.text("shape") == "square") {
        return [=](const cv::Mat& in, cv::Mat& out) { cv::medianBlur(in, out, side); };
    }
    if (operation == "dilate") {
        return [mask = cv::Mat(task.footprint(), true).reshape(1, side)](const cv::Mat& in, cv::Mat& out) {
            cv::dilate(in, out, mask);
        };
    }
    if (operation == "mean") return [=](const cv::Mat& in, cv::Mat& out) { cv::blur(in, out, {side, side}); };
    if (operation == "bilateral") {
        return [&task, side](const cv::Mat& in, cv::Mat& out) {
            cv::bilateralFilter(in, out, side, task.number("sigma_range"), task.number("sigma_space"),
                                cv::BORDER_REPLICATE);
        };
    }
    if (operation == "meanshift") {
        return [&task](const cv::Mat& in, cv::Mat& out) {
            cv::pyrMeanShiftFiltering(in, out, task.radius(), task.number("range"), 0);
        };
    }
    return {};
}

Filter filterFor(const PeerTask& task) {
    const std::string& operation = task.operation;
    if (task.arguments.contains("radius")) return windowFilterFor(task);
    if (operation == "histogram") {
        return [&task](const cv::Mat& in, cv::Mat& out) {
            const std::vector<float> range{static_cast<float>(task.number("min")),
                                           static_cast<float>(task.number("max") + 1)};
            cv::calcHist(std::vector{in}, {0}, {}, out, {static_cast<int>(task.number("bins"))}, range);
        };
    }
    if (operation == "cumsum" && task.text("axis") == "xy")
        return [](const cv::Mat& in, cv::Mat& out) { cv::integral(in, out); };
    if (operation == "gaussian") {
        const double sigma = task.number("sigma");
        const int side = 2 * static_cast<int>(std::lround(4 * sigma)) + 1;
        return [=](const cv::Mat& in, cv::Mat& out) { cv::GaussianBlur(in, out, {side, side}, sigma); };
    }
    if (operation == "sobel") {
        return [x = cv::Mat(), y = cv::Mat()](const cv::Mat& in, cv::Mat& out) mutable {
            cv::Sobel(in, x, CV_32F, 1, 0);
            cv::Sobel(in, y, CV_32F, 0, 1);
            cv::magnitude(x, y, out);
        };
    }
    if (operation == "rotate") {
        const cv::Point2f centre((task.shape.width - 1) / 2.0F, (task.shape.height - 1) / 2.0F);
        return [&task, matrix = cv::getRotationMatrix2D(centre, -task.number("angle"), 1)](const cv::Mat& in,
                                                                                           cv::Mat& out) {
            cv::warpAffine(in, out, matrix, in.size(), interpolationOf(task));
        };
    }
    if (operation == "resize") {
        return [&task, scale = task.number("scale")](const cv::Mat& in, cv::Mat& out) {
            cv::resize(in, out, {}, scale, scale, scale < 1 ? cv::INTER_AREA : interpolationOf(task));
        };
    }
    if (operation == "label")
        return [](const cv::Mat& in, cv::Mat& out) { cv::connectedComponents(in, out); };
    if (operation == "measure") {
        return [boxes = cv::Mat(), centres = cv::Mat()](const cv::Mat& in, cv::Mat& out) mutable {
            cv::connectedComponentsWithStats(in, out, boxes, centres);
        };
    }
    if (operation == "distance") {
        return [](const cv::Mat& in, cv::Mat& out) {
            cv::distanceTransform(in, out, cv::DIST_L2, cv::DIST_MASK_PRECISE);
        };
    }
    return {};
}

double hostClock(const std::function<void()>& work) {
    const Stopwatch stopwatch;
    work();
    return stopwatch.seconds();
}

}  // namespace

extern "C" void reticleTimePeers(const PeerTask& task, std::vector<PeerTime>& times) {
    const std::map<SampleType, int> depths{{SampleType::u8, CV_8U},   {SampleType::u16, CV_16U},
                                           {SampleType::i16, CV_16S}, {SampleType::i32, CV_32S},
                                           {SampleType::f32, CV_32F}, {SampleType::f64, CV_64F}};
    const Filter filter = filterFor(task);
    if (!filter || task.is3d() || !depths.contains(task.type)) return;

    std::vector<std::byte> colours = task.rgb ? task.interleaved() : std::vector<std::byte>();
    std::vector<cv::Mat> inputs;
    if (task.rgb)
        inputs.emplace_back(task.shape.height, task.shape.width, CV_MAKETYPE(depths.at(task.type), 3),
                            colours.data());
    for (int plane = 0; plane < task.planeCount() && !task.rgb; ++plane) {
        inputs.emplace_back(task.shape.height, task.shape.width, depths.at(task.type),
                            const_cast<std::byte*>(task.samples + plane * task.planeBytes()));
    }
    std::vector<cv::Mat> outputs(inputs.size());
    try {
        times.push_back({"OpenCV", medianSeconds(hostClock, [&] {
                             for (std::size_t i = 0; i < inputs.size(); ++i) filter(inputs[i], outputs[i]);
                         })});
    } catch (const cv::Exception&) {  // NOLINT(bugprone-empty-catch): it has no such filter for this type
    }
}

}  // namespace reticle::bench
