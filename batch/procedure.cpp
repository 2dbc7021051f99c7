#include "batch/procedure.hpp"

#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"

namespace reticle {
namespace {

class RedescribedSource final : public ImageSource {
public:
    RedescribedSource(const ImageInfo& info, std::shared_ptr<const ImageSource> source)
        : ImageSource(info), source_(std::move(source)) {}

    void read(const HostView& destination) const override { source_->read(destination); }

private:
    std::shared_ptr<const ImageSource> source_;
};

/// Makes the step read `id` where it read the source, except for the intensities that it measures.
void redirectSource(Step& step, const std::string& id) {
    if (step.input == sourceId) step.input = id;
    for (const Parameter& parameter : operationNamed(step.operation).parameters) {
        if (parameter.type != ParameterType::step && parameter.type != ParameterType::levelOrStep) continue;
        Value& value = step.arguments.at(parameter.name);
        if (value == Value(std::string(sourceId)) && step.operation != "measure") value = id;
    }
}

/// `first` stands in for the source. Its id is made unique.
Pipeline startingWith(Step first, const Pipeline& pipeline) {
    while (std::ranges::count(pipeline, first.id, &Step::id) > 0) first.id += '_';
    Pipeline all{first};
    for (const Step& step : pipeline) redirectSource(all.emplace_back(step), first.id);
    return all;
}

Step& stepNamed(Pipeline& pipeline, const std::string& name) {
    if (const auto step = std::ranges::find(pipeline, name, &Step::id); step != pipeline.end()) return *step;
    const auto matches = std::ranges::count(pipeline, name, &Step::operation);
    if (matches == 1) return *std::ranges::find(pipeline, name, &Step::operation);
    if (matches > 1)
        throw UsageError(concat("there are ", matches, ' ', name, " steps. Give one an id, and name that"));

    std::vector<std::string> names;
    names.reserve(pipeline.size());
    for (const Step& step : pipeline) names.push_back(step.id.empty() ? step.operation : step.id);
    throw UsageError(concat("no step is named \"", name,
                            "\". The steps are: ", names.empty() ? "none" : join(names, ", ")));
}

}  // namespace

Pipeline Procedure::steps() const {
    if (!channel) return pipeline;
    return startingWith(parseStep(concat("channel id=chosen_channel channel=", *channel)), pipeline);
}

Pipeline Procedure::stepsToRepeat() const {
    if (!calibration) return steps();
    Step first = *calibration;
    first.id = "calibrated";
    return startingWith(first, steps());
}

std::shared_ptr<const Table> Procedure::withInputsChannel(std::shared_ptr<const Table> table) const {
    const auto column = std::ranges::find(table->columns, "channel", &Column::name);
    if (!channel || column == table->columns.end()) return table;
    auto renumbered = std::make_shared<Table>(*table);
    renumbered->columns[column - table->columns.begin()].values =
        std::vector<std::int64_t>(table->rowCount(), *channel);
    return renumbered;
}

bool Procedure::makesTable() const {
    return std::ranges::any_of(
        pipeline, [](const Step& step) { return step.enabled && operationNamed(step.operation).makesTable; });
}

Plan Procedure::planFor(std::shared_ptr<const ImageSource> source) const {
    if (calibration)
        source = std::make_shared<RedescribedSource>(Plan(source, {*calibration}).result()->info, source);
    Plan plan(std::move(source), steps());
    if (plan.error()) throw UsageError(explain(*plan.error()));
    return plan;
}

std::string Procedure::explain(const StepError& error) const {
    if (!channel) return error.what();
    const char* cause = error.what() + error.causeOffset;
    return error.stepIndex == 0 ? cause
                                : StepError(error.stepIndex - 1, pipeline[error.stepIndex - 1], cause).what();
}

void applySetting(Pipeline& pipeline, const std::string& setting) {
    const std::size_t equals = setting.find('=');
    const std::vector<std::string> names = split(setting.substr(0, equals), ". ");
    if (equals == std::string::npos || names.size() != 2) {
        throw UsageError("it must have the form STEP.PARAMETER=VALUE, as in median.radius=3");
    }
    setArgument(stepNamed(pipeline, names[0]), names[1], join(split(setting.substr(equals + 1), " "), " "));
}

Step parsePixelSize(const std::string& text) {
    constexpr std::array names{"pixel_size", "pixel_size_y", "pixel_size_z"};
    constexpr auto form = "it must be a length with its unit, as in 0.2um, or three, as in 0.2um,0.2um,1um";
    const std::vector<std::string> sizes = split(text, ",");
    if (sizes.size() != 1 && sizes.size() != names.size()) throw UsageError(form);
    Step step = makeStep("calibrate");
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        setArgument(step, names[axis], join(split(sizes[axis], " "), ""));
        const auto* size = std::get_if<Quantity>(&step.arguments.at(names[axis]));
        if (size == nullptr || size->amount <= 0) throw UsageError(form);
    }
    return step;
}

}  // namespace reticle
