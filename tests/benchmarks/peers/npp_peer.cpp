// NPP, given every advantage: its input is padded beforehand, so most of its calls handle no border.

#include <nppi.h>

#include <numbers>

#include "tests/benchmarks/peers/cuda_support.hpp"

namespace reticle::bench {
namespace {

/// NPP spells the sample type in each function's name.
#define BY_TYPE(prefix, suffix) pick<T>(prefix##_8u_##suffix, prefix##_16u_##suffix, prefix##_32f_##suffix)

template <class T, class... Functions>
auto pick(Functions... functions) {
    return std::get<sizeof(T) / 2>(std::tuple(functions...));
}

NppStreamContext defaultStream() {
    cudaDeviceProp device{};
    checkCuda(cudaGetDeviceProperties(&device, 0));
    return {nullptr,
            0,
            device.multiProcessorCount,
            device.maxThreadsPerMultiProcessor,
            device.maxThreadsPerBlock,
            device.sharedMemPerBlock,
            device.major,
            device.minor,
            0,
            0};
}

template <class T>
class NppPeer {
public:
    NppPeer(const PeerTask& task, std::vector<PeerTime>& times) : task_(task), times_(times) {
        for (int plane = 0; plane < task.planeCount(); ++plane) {
            checkCuda(cudaMemcpy2D(planeOf(input_, plane), step_, task.samples + plane * task.planeBytes(),
                                   task.rowBytes(), task.rowBytes(), size_.height, cudaMemcpyHostToDevice));
        }
    }

    void run() {
        const std::string& operation = task_.operation;
        // Wider medians take NPP many seconds, and at radius 100 the size of its scratch overflows.
        if (operation == "median" && task_.text("shape") == "square" && task_.radius() <= 15) median();
        if (operation == "dilate") dilate();
        if (operation == "mean") mean();
        if (operation == "gaussian") gaussian();
        if (operation == "bilateral") bilateral();
        if (operation == "rotate") rotate();
        if (operation == "resize") resize();
        if (operation == "sobel") sobel();
        if constexpr (std::is_same_v<T, Npp8u>) {
            if (operation == "cumsum" && task_.text("axis") == "xy") integral();
            if (operation == "distance") distance();
        }
    }

private:
    static constexpr int padding = 256;

    template <class U = T>
    U* planeOf(const CudaMemory& memory, int plane) const {
        return memory.as<U>((padding + static_cast<std::size_t>(plane) * size_.height) * step_ +
                            padding * sizeof(T));
    }

    /// A call that NPP refuses is no peer.
    void time(const std::function<NppStatus(const T* in, T* out)>& call, const std::string& name = "NPP") {
        if (call(planeOf(input_, 0), planeOf(output_, 0)) < 0) return;
        times_.push_back({name, medianCudaSeconds([&] {
                              for (int plane = 0; plane < task_.planeCount(); ++plane)
                                  call(planeOf(input_, plane), planeOf(output_, plane));
                          })});
    }

    void median() {
        const int r = task_.radius();
        const NppiSize window{2 * r + 1, 2 * r + 1};
        Npp32u bytes = 0;
        BY_TYPE(nppiFilterMedianGetBufferSize, C1R_Ctx)(size_, window, &bytes, stream_);
        const CudaMemory scratch(bytes);
        time([&](const T* in, T* out) {
            return BY_TYPE(nppiFilterMedian, C1R_Ctx)(in, step_, out, step_, size_, window, {r, r},
                                                      scratch.as<Npp8u>(), stream_);
        });
    }

    void dilate() {
        const int r = task_.radius();
        const int side = 2 * r + 1;
        if (task_.text("shape") != "square") {
            const std::vector<std::uint8_t> cells = task_.footprint();
            const CudaMemory mask(cells.size(), cells.data());
            return time([&](const T* in, T* out) {
                return BY_TYPE(nppiDilate, C1R_Ctx)(in, step_, out, step_, size_, mask.as<Npp8u>(),
                                                    {side, side}, {r, r}, stream_);
            });
        }
        if (r == 1) {
            time([&](const T* in, T* out) {
                return BY_TYPE(nppiDilate3x3, C1R_Ctx)(in, step_, out, step_, size_, stream_);
            });
        }
        const CudaMemory between(bytes_);
        const auto filterMax = BY_TYPE(nppiFilterMax, C1R_Ctx);
        const auto twoPasses = [&](const T* in, T* out) {
            filterMax(in, step_, planeOf(between, 0), step_, size_, {side, 1}, {r, 0}, stream_);
            return filterMax(planeOf(between, 0), step_, out, step_, size_, {1, side}, {0, r}, stream_);
        };
        time(twoPasses, "NPP, two passes");
    }

    void mean() {
        const int r = task_.radius();
        time([&](const T* in, T* out) {
            return BY_TYPE(nppiFilterBox, C1R_Ctx)(in, step_, out, step_, size_, {2 * r + 1, 2 * r + 1},
                                                   {r, r}, stream_);
        });
    }

    void gaussian() {
        const double sigma = task_.number("sigma");
        const int r = static_cast<int>(std::lround(4 * sigma));
        std::vector<float> weights;
        for (int i = -r; i <= r; ++i)
            weights.push_back(std::exp(-i * i / (2 * sigma * sigma)) /
                              (sigma * std::sqrt(2 * std::numbers::pi)));
        const CudaMemory taps(weights.size() * sizeof(float), weights.data());
        time([&](const T* in, T* out) {
            return BY_TYPE(nppiFilterGaussAdvancedBorder, C1R_Ctx)(in, step_, size_, {0, 0}, out, step_,
                                                                   size_, 2 * r + 1, taps.as<float>(),
                                                                   NPP_BORDER_REPLICATE, stream_);
        });
    }

    void bilateral() {
        const auto filter = [&](auto function, const T* in, T* out, int step) {
            return function(in, step, size_, {0, 0}, out, step, size_, task_.radius(), 1,
                            std::pow(task_.number("sigma_range"), 2),
                            std::pow(task_.number("sigma_space"), 2), NPP_BORDER_REPLICATE, stream_);
        };
        if (!task_.rgb) {
            return time([&](const T* in, T* out) {
                return filter(BY_TYPE(nppiFilterBilateralGaussBorder, C1R_Ctx), in, out, step_);
            });
        }
        const std::vector<std::byte> pixels = task_.interleaved();
        const CudaMemory colours(pixels.size(), pixels.data());
        times_.push_back({"NPP", medianCudaSeconds([&] {
                              filter(BY_TYPE(nppiFilterBilateralGaussBorder, C3R_Ctx), colours.as<T>(),
                                     output_.as<T>(), 3 * task_.rowBytes());
                          })});
    }

    int interpolation() const {
        const std::string& name = task_.text("interpolation");
        if (name == "nearest") return NPPI_INTER_NN;
        return name == "linear" ? NPPI_INTER_LINEAR : NPPI_INTER_CUBIC;
    }

    void rotate() {
        // NPP turns anticlockwise about the origin, then shifts.
        const double angle = task_.number("angle");
        const double cosine = std::cos(angle * std::numbers::pi / 180);
        const double sine = std::sin(angle * std::numbers::pi / 180);
        const double x = (size_.width - 1) / 2.0;
        const double y = (size_.height - 1) / 2.0;
        time([&](const T* in, T* out) {
            return BY_TYPE(nppiRotate, C1R_Ctx)(in, size_, step_, whole_, out, step_, whole_, -angle,
                                                x - cosine * x + sine * y, y - sine * x - cosine * y,
                                                interpolation(), stream_);
        });
    }

    void resize() {
        const double scale = task_.number("scale");
        const NppiSize resized{static_cast<int>(size_.width * scale), static_cast<int>(size_.height * scale)};
        const int step = resized.width * static_cast<int>(sizeof(T));
        const CudaMemory result(static_cast<std::size_t>(step) * resized.height);
        time([&](const T* in, T* /*out*/) {
            return BY_TYPE(nppiResize, C1R_Ctx)(in, step_, size_, whole_, result.as<T>(), step, resized,
                                                {0, 0, resized.width, resized.height},
                                                scale < 1 ? NPPI_INTER_SUPER : interpolation(), stream_);
        });
    }

    void sobel() {
        using Magnitude = std::conditional_t<sizeof(T) == 1, Npp16s, Npp32f>;
        const auto function =
            pick<T>(nppiGradientVectorSobelBorder_8u16s_C1R_Ctx, nppiGradientVectorSobelBorder_16u32f_C1R_Ctx,
                    nppiGradientVectorSobelBorder_32f_C1R_Ctx);
        const CudaMemory result(4 * bytes_);
        time([&](const T* in, T* /*out*/) {
            return function(in, step_, size_, {0, 0}, nullptr, 0, nullptr, 0, result.as<Magnitude>(),
                            4 * size_.width, nullptr, 0, size_, NPP_MASK_SIZE_3_X_3, nppiNormL2,
                            NPP_BORDER_REPLICATE, stream_);
        });
    }

    void integral() {
        const CudaMemory result(4 * bytes_);
        time(
            [&](const T* in, T* /*out*/) {
                return nppiIntegral_8u32s_C1R_Ctx(in, step_, result.as<Npp32s>(), 4 * step_, size_, 0,
                                                  stream_);
            },
            "NPP, 32-bit");
    }

    void distance() {
        std::size_t bytes = 0;
        nppiDistanceTransformPBAGetBufferSize(size_, &bytes);
        const CudaMemory scratch(bytes);
        const CudaMemory result(4 * bytes_);
        time([&](const T* in, T* /*out*/) {
            return nppiDistanceTransformPBA_8u32f_C1R_Ctx(
                const_cast<T*>(in), step_, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0, result.as<Npp32f>(),
                4 * size_.width, size_, scratch.as<Npp8u>(), stream_);
        });
    }

    const PeerTask& task_;
    std::vector<PeerTime>& times_;
    NppStreamContext stream_ = defaultStream();
    NppiSize size_{task_.shape.width, task_.shape.height};
    NppiRect whole_{0, 0, size_.width, size_.height};
    int step_ = (size_.width + 3 * padding - 1) / padding * padding * static_cast<int>(sizeof(T));
    std::size_t bytes_ =
        step_ * (static_cast<std::size_t>(size_.height) * task_.planeCount() + 2 * padding + 1);
    CudaMemory input_{bytes_};
    CudaMemory output_{bytes_};
};

}  // namespace

extern "C" void reticleTimePeers(const PeerTask& task, std::vector<PeerTime>& times) {
    if (task.is3d()) return;
    if (task.type == SampleType::u8) NppPeer<Npp8u>(task, times).run();
    if (task.type == SampleType::u16) NppPeer<Npp16u>(task, times).run();
    if (task.type == SampleType::f32) NppPeer<Npp32f>(task, times).run();
}

}  // namespace reticle::bench
