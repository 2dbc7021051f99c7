#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace reticle::bench {

/// Gives the seconds that the device spends on what `work` enqueues.
using Clock = std::function<double(const std::function<void()>& work)>;

/// The median time of one call after a warm-up. Short calls are queued in batches, so that the device never
/// waits for the host. A call of over half a second is timed once, so compile its kernels beforehand.
inline double medianSeconds(const Clock& clock, const std::function<void()>& work) {
    constexpr double batchSeconds = 2e-3;
    constexpr double totalSeconds = 0.25;

    double estimate = clock(work);
    if (estimate < 2 * totalSeconds) estimate = std::max(clock(work), 1e-6);
    if (estimate > totalSeconds) return estimate;

    const int batch = std::clamp(static_cast<int>(batchSeconds / estimate), 1, 20);
    std::vector<double> times(std::clamp(static_cast<int>(totalSeconds / (estimate * batch)), 2, 9));
    const auto repeated = [&] {
        for (int i = 0; i < batch; ++i) work();
    };
    for (double& time : times) time = clock(repeated) / batch;
    std::ranges::sort(times);
    return times[(times.size() - 1) / 2];
}

}  // namespace reticle::bench
