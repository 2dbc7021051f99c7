#include "io/parallel.hpp"

#include <QThread>
#include <atomic>
#include <future>
#include <vector>

namespace reticle {

void forEachInParallel(std::size_t count, std::size_t maxThreads,
                       const std::function<void(std::size_t)>& work) {
    const auto cores = static_cast<std::size_t>(QThread::idealThreadCount());
    const std::size_t threads = std::max<std::size_t>(std::min({count, maxThreads, cores}), 1);
    // Neighbours write to the same pages of memory, so each thread takes a run of them.
    const std::size_t run = std::max<std::size_t>(count / (4 * threads), 1);
    std::atomic<std::size_t> next = 0;
    const auto takeTurns = [&] {
        try {
            for (std::size_t first = next.fetch_add(run); first < count; first = next.fetch_add(run)) {
                for (std::size_t index = first; index < std::min(first + run, count); ++index) work(index);
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < threads) {
        helpers.push_back(std::async(std::launch::async, takeTurns));
    }
    takeTurns();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace reticle
