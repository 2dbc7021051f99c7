#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>

#include "tests/benchmarks/peers/peer.hpp"
#include "tests/benchmarks/timing.hpp"

namespace reticle::bench {

inline void checkCuda(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

/// Zeroed device memory.
class CudaMemory {
public:
    explicit CudaMemory(std::size_t bytes, const void* content = nullptr) {
        void* address = nullptr;
        checkCuda(cudaMalloc(&address, bytes + 1));
        memory_.reset(address);
        checkCuda(content != nullptr ? cudaMemcpy(address, content, bytes, cudaMemcpyHostToDevice)
                                     : cudaMemset(address, 0, bytes));
    }

    template <class T>
    T* as(std::size_t byteOffset = 0) const {
        return reinterpret_cast<T*>(static_cast<char*>(memory_.get()) + byteOffset);
    }

private:
    std::unique_ptr<void, cudaError_t (*)(void*)> memory_{nullptr, cudaFree};
};

/// For work on the default stream.
inline double medianCudaSeconds(const std::function<void()>& work) {
    const auto clock = [](const std::function<void()>& timed) {
        cudaEvent_t start = nullptr;
        cudaEvent_t end = nullptr;
        cudaEventCreate(&start);
        cudaEventCreate(&end);
        cudaEventRecord(start);
        timed();
        cudaEventRecord(end);
        checkCuda(cudaEventSynchronize(end));
        float milliseconds = 0;
        cudaEventElapsedTime(&milliseconds, start, end);
        cudaEventDestroy(start);
        cudaEventDestroy(end);
        checkCuda(cudaGetLastError());
        return milliseconds / 1e3;
    };
    return medianSeconds(clock, work);
}

}  // namespace reticle::bench
