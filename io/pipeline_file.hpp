#pragma once

#include <QByteArray>
#include <QJsonValue>

#include "compute/pipeline/step.hpp"
#include "io/file_error.hpp"

namespace reticle {

/// One step to a line, with every parameter spelled out.
QByteArray pipelineToJson(const Pipeline& pipeline);

/// Throws a UsageError that names the line, step or key at fault.
Pipeline pipelineFromJson(const QByteArray& json);

/// As a pipeline file holds it.
QJsonValue valueToJson(const Parameter& parameter, const Value& value);

/// Throws a FileError.
Pipeline loadPipeline(const QString& path);
void savePipeline(const QString& path, const Pipeline& pipeline, bool overwrite = false);

/// What a user means by `-p`: a pipeline file, a bundled recipe, or a saved result whose steps are wanted
/// again.
Pipeline resolvePipeline(const QString& nameOrPath);

}  // namespace reticle
