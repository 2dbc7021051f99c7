#pragma once

#include "app/commands.hpp"
#include "batch/batch_spec.hpp"

namespace reticle {

/// Throws a UsageError that names the option at fault.
BatchSpec specOf(const RunOptions& options);

/// Throws a UsageError if -o names an image.
void checkOutputIsFolder(const BatchSpec& spec);

bool hasNoOutput(const BatchSpec& spec);

}  // namespace reticle
