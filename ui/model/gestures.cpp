#include "ui/model/gestures.hpp"

#include "batch/procedure.hpp"
#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"
#include "ui/model/document.hpp"

namespace reticle {
namespace {

std::optional<double> numberOf(const Step& step, const std::string& parameter) {
    const auto* number = std::get_if<double>(&step.arguments.at(parameter));
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

const std::string& methodOf(const Step& threshold) {
    return std::get<std::string>(threshold.arguments.at("method"));
}

void setLevels(Step& threshold, Range levels) {
    setArgument(threshold, "min", std::isinf(levels.min) ? "auto" : formatNumber(levels.min));
    setArgument(threshold, "max", std::isinf(levels.max) ? "auto" : formatNumber(levels.max));
}

Plan planFor(const Document& document, const Pipeline& steps) {
    return {document.resultOf(Document::sourceIndex)->source, steps};
}

}  // namespace

bool isThreshold(const Step& step) {
    return step.operation == "threshold";
}

void addThreshold(Document& document, int channel) {
    Step step = makeStep("threshold");
    const ImageInfo& input = document.resultOf(document.selectedStep())->info;
    if (!input.roles.rgb && input.dataChannels().size() > 1) {
        setArgument(step, "channel", concat(std::min(channel + 1, input.dataChannels().end)));
    }
    document.addStep(std::move(step));
}

std::optional<Range> keptLevels(const Step& threshold, const AutoValues& autoValues) {
    const auto level = [&](const std::string& name) -> std::optional<double> {
        if (const std::optional<double> given = numberOf(threshold, name); given) return given;
        return autoValues.contains(name) ? std::optional(autoValues.at(name)) : std::nullopt;
    };
    const Range open;
    const Range kept{level("min").value_or(open.min), level("max").value_or(open.max)};
    return methodOf(threshold) == "manual" || kept != open ? std::optional(kept) : std::nullopt;
}

std::optional<int> thresholdChannel(const Step& threshold) {
    const std::optional<double> number = numberOf(threshold, "channel");
    return number ? std::optional(static_cast<int>(*number) - 1) : std::nullopt;
}

NodePtr thresholdedImage(const Document& document, int index) {
    const Step& threshold = document.pipeline().at(index);
    const NodePtr& input = document.inputOf(index);
    if (!input->info.roles.rgb || thresholdChannel(threshold)) return input;
    Pipeline steps(document.pipeline().begin(), document.pipeline().begin() + index);
    steps.emplace_back(makeStep("gray")).input = threshold.input;
    const Plan plan = planFor(document, steps);
    return plan.error() ? input : plan.result();
}

Step withConsequences(const Step& before, Step after, const AutoValues& autoValues) {
    if (isThreshold(after) && methodOf(after) != methodOf(before)) {
        setLevels(after,
                  methodOf(after) == "manual" ? keptLevels(before, autoValues).value_or(Range()) : Range());
    }
    return after;
}

void keepLevels(Document& document, Range levels) {
    Step step = document.pipeline().at(document.selectedStep());
    setArgument(step, "method", "manual");
    setLevels(step, levels);
    document.changeStep(document.selectedStep(), std::move(step));
}

void addMeasurement(Document& document) {
    const bool hasObjects = document.resultOf(document.selectedStep())->info.kind != ImageKind::intensity;
    document.addStep(makeStep(hasObjects ? "measure" : "statistics"));
}

void applyRecipe(Document& document, const Pipeline& recipe, const QString& title) {
    const auto calibrated = [&](Pipeline steps) {
        if (document.stepCount() > 0 && document.pipeline().front().operation == "calibrate") {
            steps.insert(steps.begin(), document.pipeline().front());
        }
        return steps;
    };
    Pipeline steps = calibrated(recipe);
    if (planFor(document, steps).error()) {
        const Pipeline onChannel = calibrated(
            Procedure{.pipeline = recipe, .channel = document.display().activeChannel + 1}.steps());
        if (!planFor(document, onChannel).error()) steps = onChannel;
    }
    document.replaceSteps(std::move(steps), title);
}

void calibrate(Document& document, const Calibration& calibration) {
    Step step = makeStep("calibrate");
    const auto [width, height, depth] = calibration.pixelSize;
    setArgument(step, "pixel_size", formatNumber(width));
    if (height != width) setArgument(step, "pixel_size_y", formatNumber(height));
    if (document.source().info().shape.slices > 1) setArgument(step, "pixel_size_z", formatNumber(depth));
    setArgument(step, "unit", calibration.unit);

    const Pipeline& pipeline = document.pipeline();
    const int selected = document.selectedStep();
    int index = std::min(selected, document.workingSteps() - 1);
    // A step that reads further back would pass by a calibration that stands before it.
    for (; index != Document::sourceIndex; --index) {
        const Step& earlier = pipeline[index];
        if (earlier.operation == step.operation || operationNamed(earlier.operation).changesGrid ||
            !earlier.input.empty())
            break;
    }
    if (index != Document::sourceIndex && pipeline[index].operation == step.operation) {
        step.id = pipeline[index].id;
        step.input = pipeline[index].input;
        step.arguments["frame_interval"] = pipeline[index].arguments.at("frame_interval");
        document.changeStep(index, std::move(step));
        document.selectStep(selected);
    } else {
        document.insertStep(index + 1, std::move(step));
        document.selectStep(selected + 1);
    }
}

Calibration calibrationFrom(const QLineF& line, double length, const std::string& unit, Calibration before) {
    const double factor = length / lengthOf(line, before);
    // The distance between slices is not what was measured, so it only follows a change of unit.
    const std::optional<double> oldUnit = metresPerUnit(before.unit);
    const std::optional<double> newUnit = metresPerUnit(unit);
    before.pixelSize = {before.pixelSize[0] * factor, before.pixelSize[1] * factor,
                        before.pixelSize[2] * (oldUnit && newUnit ? *oldUnit / *newUnit : factor)};
    before.unit = unit;
    return before;
}

double lengthOf(const QLineF& line, const Calibration& calibration) {
    return std::hypot(line.dx() * calibration.pixelSize[0], line.dy() * calibration.pixelSize[1]);
}

}  // namespace reticle
