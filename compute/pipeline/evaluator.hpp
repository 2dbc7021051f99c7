#pragma once

#include <list>

#include "compute/pipeline/plan.hpp"
#include "compute/pipeline/result_cache.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {

struct StepReport {
    /// Spent on the step's own latest computation, without its inputs and without compiling.
    double seconds = 0;
    AutoValues autoValues;
};

/// Computes regions of a plan's nodes on one device and caches them. Use it from one thread.
/// Any call may throw an Error, or Cancelled through the device's cancellation check.
class Evaluator {
public:
    /// `memoryBudget` is in bytes; 0 takes defaultBudget().
    explicit Evaluator(Device& device, std::size_t memoryBudget = 0);

    static std::size_t defaultBudget(const Device& device);

    /// A step that cannot be cut small enough may exceed the budget, up to the device's memory. After this
    /// call it is refused.
    void enforceBudget() { memoryLimit_ = std::min(memoryLimit_, memoryBudget_); }

    Device& device() const { return device_; }

    /// See LazyImage for these two.
    DeviceImage read(const NodePtr& node, const Region& region);
    void forEachTile(const NodePtr& node, const Region& region, const LazyImage::TileVisitor& visit);

    /// Both keep a reference to this evaluator.
    std::unique_ptr<LazyImage> lazyImage(NodePtr node);
    std::unique_ptr<ImageSource> hostSource(NodePtr node);

    /// Of a step that makes one.
    std::shared_ptr<const Table> table(const NodePtr& node);

    /// Drops a result that will not be wanted again, so that its memory serves the next.
    void forget(Hash imageKey) { cache_.remove(imageKey); }

    /// Nothing for a step that has not been evaluated.
    std::optional<StepReport> report(const NodePtr& node) const;

private:
    struct PreparedStep {
        Hash key = 0;
        std::unique_ptr<Stage> stage;
        std::shared_ptr<const Table> table;
        double wholeImageSeconds = 0;
        double computeSeconds = 0;
    };

    std::shared_ptr<PreparedStep> prepared(const NodePtr& node);
    double withLazyInputs(const Node& node, const std::function<void(LazyInputs)>& work);
    double ownSeconds(const std::function<void()>& work);
    DeviceImage computeStep(const Node& node, PreparedStep& step, const Region& wanted);
    DeviceImage loadSource(const Node& node, const Region& wanted);
    void checkFits(double bytes, double largestBytes, const Region& region) const;
    double bytesToCompute(const NodePtr& node, const Region& wanted);

    Device& device_;
    std::size_t memoryBudget_;
    std::size_t memoryLimit_;
    ResultCache cache_;
    /// Most recently used first.
    std::list<std::shared_ptr<PreparedStep>> steps_;
    double accountedSeconds_ = 0;
};

}  // namespace reticle
