#include "ui/model/preview.hpp"

#include "compute/ops/registry.hpp"

namespace reticle {
namespace {

/// Lengths with a unit and automatic ones follow the image by themselves.
std::optional<Step> withShrunkLengths(Step step, int factor) {
    bool hasLengths = false;
    for (const Parameter& parameter : operationNamed(step.operation).parameters) {
        Value& value = step.arguments.at(parameter.name);
        if (parameter.type == ParameterType::mask && value != parameter.defaultValue) return std::nullopt;
        if (parameter.type != ParameterType::length || parameter.name.ends_with("_z")) continue;
        hasLengths = true;
        if (auto* pixels = std::get_if<double>(&value))
            *pixels = std::max(*pixels / factor, parameter.range.min);
    }
    return hasLengths ? std::optional(step) : std::nullopt;
}

}  // namespace

NodePtr shrunkCopy(const NodePtr& node, const Pipeline& pipeline, int factor) {
    if (node->inputs.size() != 1 || node->info.kind != ImageKind::intensity) return nullptr;
    const Operation& operation = operationNamed(node->step.operation);
    std::optional<Step> step = withShrunkLengths(node->step, factor);
    if (!step || operation.changesGrid || operation.makesTable) return nullptr;

    Pipeline steps(pipeline.begin(), pipeline.begin() + static_cast<std::ptrdiff_t>(node->stepIndex));
    Step& resize = steps.emplace_back(makeStep("resize"));
    resize.arguments["scale"] = 1.0 / factor;
    resize.input = std::exchange(step->input, {});
    steps.push_back(*step);
    const Plan plan(sourceOf(node), steps);
    return plan.error() ? nullptr : plan.result();
}

std::shared_ptr<const ImageSource> sourceOf(NodePtr node) {
    while (!node->source) node = node->inputs.front();
    return node->source;
}

}  // namespace reticle
