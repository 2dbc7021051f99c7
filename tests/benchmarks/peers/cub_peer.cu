// CUB's histogram, and the plain mean shift that stands in for a peer where libraries have none.

#include <cub/device/device_histogram.cuh>

#include "tests/benchmarks/peers/cuda_support.hpp"

namespace reticle::bench {
namespace {

template <class Sample, class Level>
double timeHistogram(const PeerTask& task, Level low, Level high) {
    const CudaMemory input(task.planeBytes() * task.planeCount(), task.samples);
    const int bins = static_cast<int>(task.number("bins"));
    const int count = static_cast<int>(task.shape.region().sampleCount());
    const CudaMemory counts(bins * sizeof(int));
    std::size_t scratchBytes = 0;
    const auto run = [&](void* scratch) {
        checkCuda(cub::DeviceHistogram::HistogramEven(scratch, scratchBytes, input.as<Sample>(),
                                                      counts.as<int>(), bins + 1, low, high, count));
    };
    run(nullptr);
    const CudaMemory scratch(scratchBytes);
    return medianCudaSeconds([&] { run(scratch.as<void>()); });
}

/// A thread for each pixel, on interleaved 8-bit samples.
template <int channels>
__global__ void plainMeanShift(const unsigned char* in, unsigned char* out, int width, int height, int radius,
                               int rangeSquared, int iterations) {
    const int startX = blockIdx.x * blockDim.x + threadIdx.x, startY = blockIdx.y * blockDim.y + threadIdx.y;
    if (startX >= width || startY >= height) return;
    int x = startX, y = startY, colour[channels];
    for (int c = 0; c < channels; ++c) colour[c] = in[(y * width + x) * channels + c];

    for (bool moved = true; moved && iterations-- > 0;) {
        int count = 0, sumX = 0, sumY = 0, sum[channels] = {};
        for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); ++row) {
            for (int column = max(x - radius, 0); column <= min(x + radius, width - 1); ++column) {
                const unsigned char* pixel = in + (row * width + column) * channels;
                int distance = 0;
                for (int c = 0; c < channels; ++c)
                    distance += (pixel[c] - colour[c]) * (pixel[c] - colour[c]);
                if (distance > rangeSquared) continue;
                ++count;
                sumX += column;
                sumY += row;
                for (int c = 0; c < channels; ++c) sum[c] += pixel[c];
            }
        }
        if (count == 0) break;
        moved = false;
        const auto moveTo = [&](int& value, int total) {
            const int mean = (2 * total + count) / (2 * count);
            moved |= mean != value;
            value = mean;
        };
        moveTo(x, sumX);
        moveTo(y, sumY);
        for (int c = 0; c < channels; ++c) moveTo(colour[c], sum[c]);
    }
    for (int c = 0; c < channels; ++c) out[(startY * width + startX) * channels + c] = colour[c];
}

double timeMeanShift(const PeerTask& task) {
    const std::vector<std::byte> pixels = task.interleaved();
    const CudaMemory input(pixels.size(), pixels.data());
    const CudaMemory output(pixels.size());
    const dim3 block(32, 8), grid((task.shape.width + 31) / 32, (task.shape.height + 7) / 8);
    const auto kernel = task.rgb ? plainMeanShift<3> : plainMeanShift<1>;
    const int radius = task.radius(), iterations = static_cast<int>(task.number("iterations"));
    const int rangeSquared = static_cast<int>(task.number("range") * task.number("range"));
    return medianCudaSeconds([&] {
        kernel<<<grid, block>>>(input.as<unsigned char>(), output.as<unsigned char>(), task.shape.width,
                                task.shape.height, radius, rangeSquared, iterations);
    });
}

}  // namespace

extern "C" void reticleTimePeers(const PeerTask& task, std::vector<PeerTime>& times) {
    if (task.operation == "meanshift" && task.type == SampleType::u8 &&
        task.planeCount() == (task.rgb ? 3 : 1)) {
        times.push_back({"plain kernel", timeMeanShift(task)});
    }
    if (task.operation != "histogram" || task.shape.channels > 1) return;
    const double low = task.number("min"), high = task.number("max");
    if (task.type == SampleType::u8)
        times.push_back({"CUB", timeHistogram<std::uint8_t, int>(task, low, high + 1)});
    if (task.type == SampleType::u16)
        times.push_back({"CUB", timeHistogram<std::uint16_t, int>(task, low, high + 1)});
    if (task.type == SampleType::f32) times.push_back({"CUB", timeHistogram<float, float>(task, low, high)});
}

}  // namespace reticle::bench
