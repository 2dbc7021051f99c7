#pragma once

#include <list>

#include "compute/pipeline/evaluator.hpp"
#include "compute/view/contrast.hpp"

namespace reticle {

/// Remembers the histograms and automatic contrast of recent planes. Use it from the worker.
class ContrastCache {
public:
    /// `region` lies in one plane.
    std::shared_ptr<const Histogram> histogram(Evaluator& evaluator, const NodePtr& node,
                                               const Region& region);

    /// The limits that hold for every plane of the channel. A colour's channels share theirs.
    Range limits(Evaluator& evaluator, const NodePtr& node, int channel);

    /// The same, if they cost nothing.
    std::optional<Range> knownLimits(const NodePtr& node, int channel);

    /// A stand-in from the pixels of `visible` alone.
    Range visibleLimits(Evaluator& evaluator, const NodePtr& node, int channel, const Region& visible);

private:
    struct Entry {
        Hash key;
        Region region;
        std::shared_ptr<const Histogram> histogram;
        std::optional<Range> limits;
    };

    Entry& entry(Evaluator& evaluator, const NodePtr& node, const Region& region);
    Range limitsOver(Evaluator& evaluator, const NodePtr& node, int channel,
                     const std::vector<Region>& planes);

    /// Both have the most recent first.
    std::list<Entry> entries_;
    std::list<std::pair<std::pair<Hash, int>, Range>> settled_;
};

}  // namespace reticle
