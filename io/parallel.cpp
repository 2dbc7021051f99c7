#include "io/parallel.hpp"

#include <QThread>
#include <atomic>
#include <future>
#include <vector>

namespace reticle {

void forEachInParallel(std::size_t count, std::size_t maxThreads,
                       const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next = 0;
    const auto takeTurns = [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++) work(index);
        } catch (...) {
            next = count;
            throw;
        }
    };
    const auto cores = static_cast<std::size_t>(QThread::idealThreadCount());
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min({count, maxThreads, cores})) {
        helpers.push_back(std::async(std::launch::async, takeTurns));
    }
    takeTurns();
    for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace reticle
