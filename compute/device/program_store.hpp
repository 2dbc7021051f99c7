#pragma once

#include <unordered_map>

#include "compute/device/kernel_cache.hpp"
#include "compute/device/kernel_spec.hpp"

namespace reticle {

/// A device's kernels: in memory, else on disk, else compiled.
class ProgramStore {
public:
    using Observer = std::function<void(const std::string& body)>;

    ProgramStore(DeviceLayer& layer, const DeviceLimits& limits, const std::string& cacheFolder,
                 Observer observer);
    ~ProgramStore();

    Program& get(const KernelSpec& spec);

    /// Whether get() would need no compiler. If it would, a build starts aside unless one is under way.
    bool isReady(const KernelSpec& spec);

    double buildSeconds() const { return buildSeconds_; }

private:
    struct BackgroundBuild;

    std::unique_ptr<Program> build(const KernelSpec& spec);

    DeviceLayer& layer_;
    std::string prelude_;
    std::string compiler_;
    KernelCache cache_;
    Observer observer_;
    /// An entry without a program has been built aside, or tried to.
    std::unordered_map<std::string, std::unique_ptr<Program>> programs_;
    std::unique_ptr<BackgroundBuild> background_;
    double buildSeconds_ = 0;
};

}  // namespace reticle
