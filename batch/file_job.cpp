#include "batch/file_job.hpp"

#include <QFileInfo>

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

}  // namespace

FileJob::FileJob(JobFiles files, Procedure procedure)
    : files_(std::move(files)), procedure_(std::move(procedure)), plan_(planFor(files_, procedure_)) {
    if (!files_.image.isEmpty()) {
        checkKeepsInput(files_.image);
        checkCanSave(files_.image, plan_.result()->info, files_.overwrite);
    }
    if (!files_.table.isEmpty()) {
        if (!makesTable())
            throw usageError(files_.table, "no step makes a table. Add one that does, such as histogram");
        if (isSameFile(files_.table, files_.image))
            throw usageError(files_.table, "is named for both the image and the table");
        checkKeepsInput(files_.table);
        checkCanWrite(files_.table, files_.overwrite);
    }
}

std::shared_ptr<const Table> FileJob::run(const std::function<Evaluator&()>& evaluator) const {
    try {
        // All computing comes before either file appears, so that a failure leaves neither.
        const bool isTableWanted = makesTable() && (!files_.table.isEmpty() || files_.image.isEmpty());
        std::shared_ptr<const Table> table = isTableWanted ? evaluator().table(plan_.lastTable()) : nullptr;
        if (!files_.image.isEmpty()) {
            const NodePtr& result = plan_.result();
            const std::shared_ptr<const ImageSource> image =
                result->source ? result->source : evaluator().hostSource(result);
            saveImage(files_.image, *image, {files_.overwrite, procedure_.steps(), files_.compress});
        }
        if (!files_.table.isEmpty()) saveTable(files_.table, *table, files_.overwrite);
        return table;
    } catch (const StepError& error) {
        throw usageError(files_.input, procedure_.explain(error));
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

}  // namespace reticle
