#include "batch/file_job.hpp"

#include <QFileInfo>

#include "batch/overlay_picture.hpp"
#include "compute/base/text.hpp"
#include "io/image_file.hpp"
#include "io/output_file.hpp"
#include "io/table_file.hpp"

namespace reticle {
namespace {

UsageError usageError(const QString& path, const std::string& cause) {
    return UsageError{concat(path.toStdString(), ": ", cause)};
}

Plan planFor(const JobFiles& files, const Procedure& procedure) {
    try {
        return procedure.planFor(files.isStack ? openFolderAsStack(files.input) : openImage(files.input));
    } catch (const UsageError& error) {
        throw usageError(files.input, error.what());
    }
}

/// `measure` numbers a mask's objects just as `label` does by default, and then needs no image of labels.
NodePtr withoutLabelImage(const NodePtr& table) {
    const Node& labels = *table->inputs.front();
    const bool isSameTable = table->step.operation == "measure" && labels.step.operation == "label" &&
                             labels.step.arguments == makeStep("label").arguments &&
                             labels.inputs.front()->info.kind == ImageKind::mask &&
                             !std::get<bool>(table->step.arguments.at("volume"));
    if (!isSameTable) return table;
    auto shortened = std::make_shared<Node>(*table);
    shortened->inputs.front() = labels.inputs.front();
    return shortened;
}

}  // namespace

FileJob::FileJob(JobFiles files, Procedure procedure)
    : files_(std::move(files)), procedure_(std::move(procedure)), plan_(planFor(files_, procedure_)) {
    if (!files_.image.isEmpty()) {
        checkKeepsInput(files_.image);
        checkCanSave(files_.image, plan_.result()->info, files_.overwrite);
    }
    if (!files_.table.isEmpty()) {
        if (!plan_.lastTable())
            throw usageError(files_.table, "no step makes a table. Add one that does, such as histogram");
        if (isSameFile(files_.table, files_.image))
            throw usageError(files_.table, "is named for both the image and the table");
        checkKeepsInput(files_.table);
        checkCanWrite(files_.table, files_.overwrite);
    }
    if (!files_.overlay.isEmpty()) {
        checkKeepsInput(files_.overlay);
        checkCanWrite(files_.overlay, files_.overwrite);
    }
}

std::int64_t FileJob::sampleCount() const {
    std::int64_t count = plan_.source()->info.region().sampleCount();
    for (std::size_t index = 0; index < plan_.plannedSteps(); ++index)
        count = std::max(count, plan_.result(index)->info.region().sampleCount());
    return count;
}

JobResult FileJob::run(const std::function<Evaluator&()>& evaluator) const {
    try {
        return computeAndSave(evaluator);
    } catch (const StepError& error) {
        throw usageError(files_.input, procedure_.explain(error));
    }
}

JobResult FileJob::computeAndSave(const std::function<Evaluator&()>& evaluator) const {
    const Calibration& calibration = plan_.result()->info.calibration;
    JobResult result{{.pixelSize = calibration.pixelSize[0], .unit = calibration.unit.c_str()}};
    if (result.outcome.unit.isEmpty()) result.outcome.unit = "px";

    // All computing comes before any file appears, so that a failure leaves none.
    if (plan_.lastTable() && (files_.returnsTable || !files_.table.isEmpty())) {
        const bool isAllThatIsWanted = files_.image.isEmpty() && files_.overlay.isEmpty();
        result.table =
            evaluator().table(isAllThatIsWanted ? withoutLabelImage(plan_.lastTable()) : plan_.lastTable());
        result.table = procedure_.withInputsChannel(result.table);
        if (plan_.lastTable()->step.operation == "measure")
            result.outcome.objects = static_cast<qint64>(result.table->rowCount());
    }
    const auto overlay = files_.overlay.isEmpty() ? nullptr : drawOverlay(evaluator(), plan_);
    const NodePtr& last = plan_.result();
    if (!files_.image.isEmpty()) {
        const std::shared_ptr<const ImageSource> image =
            last->source ? last->source : evaluator().hostSource(last);
        saveImage(files_.image, *image, {files_.overwrite, procedure_.stepsToRepeat(), files_.compress});
    } else if (!last->source && !result.table && !overlay) {
        // Only the values that the steps choose are wanted.
        evaluator().forEachTile(last, last->info.region(), [](const DeviceImage&) {});
    }
    if (overlay) saveImage(files_.overlay, *overlay, {.overwrite = files_.overwrite});
    if (!files_.table.isEmpty()) saveTable(files_.table, *result.table, files_.overwrite);
    if (!last->source) addAutoValues(result.outcome, evaluator());
    return result;
}

void FileJob::addAutoValues(FileOutcome& outcome, const Evaluator& evaluator) const {
    const Pipeline& steps = procedure_.pipeline;
    const std::size_t firstStep = plan_.plannedSteps() - steps.size();
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const Step& step = steps[index];
        const std::optional<StepReport> report = evaluator.report(plan_.result(firstStep + index));
        if (!step.enabled || !report) continue;
        std::string name = step.id.empty() ? step.operation : step.id;
        if (step.id.empty() && std::ranges::count(steps, step.operation, &Step::operation) > 1)
            name += concat('_', index + 1);
        for (const auto& [parameter, value] : report->autoValues)
            outcome.autoValues.emplace_back(concat(name, '.', parameter).c_str(), value);
    }
}

void FileJob::checkKeepsInput(const QString& output) const {
    if (isSameFile(output, files_.input)) {
        throw usageError(output, "is the input, which is never replaced. Choose another name");
    }
    const QFileInfo file(output);
    const QString folder = file.exists() ? file.canonicalPath() : file.absolutePath();
    if (files_.isStack && hasImageSuffix(output) && isSameFile(folder, files_.input)) {
        throw usageError(output, "lies among the slices, and would be taken for one. Choose another folder");
    }
}

QString describeFailure(const QString& input) {
    try {
        throw;
    } catch (const FileError& error) {
        return error.what();
    } catch (const std::bad_alloc&) {
        return input + ": there is not enough memory. Close other programs, or crop the image";
    } catch (const std::exception& error) {
        const QString message = error.what();
        return message.startsWith(input) ? message : input + ": " + message;
    }
}

}  // namespace reticle
