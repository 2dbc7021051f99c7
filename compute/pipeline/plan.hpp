#pragma once

#include <memory>
#include <optional>

#include "compute/base/error.hpp"
#include "compute/base/hash.hpp"
#include "compute/image/image_source.hpp"
#include "compute/pipeline/step.hpp"

namespace reticle {

class Stage;

/// A step that cannot work. The message starts with its number and name.
struct StepError : UsageError {
    StepError(std::size_t index, const Step& step, const std::string& cause);

    std::size_t stepIndex;
    /// Where the cause starts in what().
    std::size_t causeOffset;
};

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// The source or one step's result, with all that it is computed from.
struct Node {
    ImageInfo info;
    /// Chains the step's arguments to the imageKeys of its inputs.
    Hash key = 0;
    /// Equal for equal images: a step that only makes a table keeps its input's.
    Hash imageKey = 0;

    /// Set for the source, which has no step and no inputs.
    std::shared_ptr<const ImageSource> source;
    Step step;
    std::size_t stepIndex = 0;
    std::vector<NodePtr> inputs;

    std::unique_ptr<Stage> bind() const;
};

/// A pipeline checked against a source. It is cheap, immutable and needs no device.
class Plan {
public:
    /// Plans the steps up to the first that fails; see error().
    Plan(std::shared_ptr<const ImageSource> source, const Pipeline& pipeline);

    const std::optional<StepError>& error() const { return error_; }

    const NodePtr& source() const { return source_; }

    /// The number of steps before the first that fails.
    std::size_t plannedSteps() const { return results_.size(); }

    /// A disabled step gives the result before it. Throws error() for a step that was not planned.
    const NodePtr& result(std::size_t stepIndex) const;

    /// Of the last step, or the source if there is none. Throws error() if any step failed.
    const NodePtr& result() const;

    /// The last enabled step that makes a table, or null.
    NodePtr lastTable() const;

private:
    NodePtr planStep(const Pipeline& pipeline, std::size_t index) const;
    const NodePtr& resultNamed(const std::string& id, const Pipeline& pipeline) const;

    NodePtr source_;
    std::vector<NodePtr> results_;
    std::optional<StepError> error_;
};

/// `image` put through the warps, crops and flips that `target` has been through since they parted.
/// Throws a UsageError if the two cannot be brought onto one grid.
NodePtr alignedTo(const NodePtr& image, const NodePtr& target);

}  // namespace reticle
