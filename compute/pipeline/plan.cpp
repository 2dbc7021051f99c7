#include "compute/pipeline/plan.hpp"

#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

NodePtr makeNode(const Step& step, std::size_t stepIndex, std::vector<NodePtr> inputs) {
    auto node =
        std::make_shared<Node>(Node{.step = step, .stepIndex = stepIndex, .inputs = std::move(inputs)});
    const std::unique_ptr<Stage> stage = node->bind();
    node->info = stage->info();

    Step anonymous = step;
    anonymous.id = anonymous.input = "";
    node->key = hashText(formatStep(anonymous));
    for (const NodePtr& input : node->inputs) node->key = hashText(concat(' ', input->imageKey), node->key);

    const Node& input = *node->inputs.front();
    const bool isSameImage = stage->role() == Stage::Role::passThrough && node->info == input.info;
    node->imageKey = isSameImage ? input.imageKey : node->key;
    return node;
}

/// The steps that moved the image to another grid, first to last.
std::vector<NodePtr> gridChanges(NodePtr node) {
    std::vector<NodePtr> changes;
    for (; !node->source; node = node->inputs.front()) {
        if (operationNamed(node->step.operation).changesGrid) changes.insert(changes.begin(), node);
    }
    return changes;
}

bool isSameChange(const NodePtr& a, const NodePtr& b) {
    return a->step.operation == b->step.operation && a->step.arguments == b->step.arguments;
}

}  // namespace

StepError::StepError(std::size_t index, const Step& step, const std::string& cause)
    : UsageError(concat("step ", index + 1, " (", step.operation, "): ", cause)),
      stepIndex(index),
      causeOffset(std::string_view(what()).size() - cause.size()) {}

std::unique_ptr<Stage> Node::bind() const {
    std::vector<ImageInfo> infos;
    infos.reserve(inputs.size());
    for (const NodePtr& input : inputs) infos.push_back(input->info);
    return operationNamed(step.operation).bind(Arguments(step, infos.front().calibration), infos);
}

Plan::Plan(std::shared_ptr<const ImageSource> source, const Pipeline& pipeline) {
    const Hash key = hashText(concat(sourceId, source->identity()));
    source_ = std::make_shared<Node>(
        Node{.info = source->info(), .key = key, .imageKey = key, .source = std::move(source)});
    for (std::size_t index = 0; index < pipeline.size() && !error_; ++index) {
        try {
            results_.push_back(planStep(pipeline, index));
        } catch (const UsageError& error) {
            error_.emplace(index, pipeline[index], error.what());
        }
    }
}

const NodePtr& Plan::result(std::size_t stepIndex) const {
    if (stepIndex >= results_.size() && error_) throw StepError(*error_);
    return results_.at(stepIndex);
}

const NodePtr& Plan::result() const {
    if (error_) throw StepError(*error_);
    return results_.empty() ? source_ : results_.back();
}

NodePtr Plan::lastTable() const {
    for (std::size_t index = results_.size(); index-- > 0;) {
        const NodePtr& node = results_[index];
        if (!node->source && node->stepIndex == index && operationNamed(node->step.operation).makesTable)
            return node;
    }
    return nullptr;
}

NodePtr Plan::planStep(const Pipeline& pipeline, std::size_t index) const {
    const Step& step = pipeline[index];
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
        if (!step.id.empty() && pipeline[earlier].id == step.id) {
            throw UsageError(concat("step ", earlier + 1, " already has the id \"", step.id, '"'));
        }
    }
    const NodePtr& previous = results_.empty() ? source_ : results_.back();
    if (!step.enabled) return previous;

    std::vector<NodePtr> inputs{step.input.empty() ? previous : resultNamed(step.input, pipeline)};
    const Operation& operation = operationNamed(step.operation);
    for (const Parameter& parameter : operation.parameters) {
        if (parameter.type != ParameterType::step && parameter.type != ParameterType::levelOrStep) continue;
        const auto* id = std::get_if<std::string>(&step.arguments.at(parameter.name));
        if (id == nullptr || id->empty()) continue;
        const NodePtr& other = resultNamed(*id, pipeline);
        // A step that makes a new grid, as remap does, takes its other inputs as they are.
        inputs.push_back(operation.changesGrid ? other : alignedTo(other, inputs.front()));
    }
    return makeNode(step, index, std::move(inputs));
}

const NodePtr& Plan::resultNamed(const std::string& id, const Pipeline& pipeline) const {
    if (id == sourceId) return source_;
    for (std::size_t index = 0; index < results_.size(); ++index) {
        if (pipeline[index].id == id) return results_[index];
    }
    throw UsageError(concat("no earlier step has the id \"", id, "\". Give one that id, or use \"source\""));
}

NodePtr alignedTo(const NodePtr& image, const NodePtr& target) {
    const std::vector<NodePtr> done = gridChanges(image);
    const std::vector<NodePtr> wanted = gridChanges(target);
    const auto [extra, firstMissing] = std::ranges::mismatch(done, wanted, isSameChange);
    if (extra != done.end()) {
        throw UsageError(concat("the images lie on different grids: only one has been through step ",
                                (*extra)->stepIndex + 1, " (", (*extra)->step.operation, ")"));
    }
    NodePtr aligned = image;
    for (auto change = firstMissing; change != wanted.end(); ++change) {
        std::vector<NodePtr> inputs = (*change)->inputs;
        inputs.front() = aligned;
        aligned = makeNode((*change)->step, (*change)->stepIndex, std::move(inputs));
    }
    return aligned;
}

}  // namespace reticle
