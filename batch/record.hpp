#pragma once

#include "batch/batch_spec.hpp"
#include "compute/device/device_layer.hpp"

namespace reticle {

std::string programVersion();

/// Adds this run's pipeline, options, version and devices to the record in each output folder or, if there is
/// none, beside the table.
void recordRun(const BatchSpec& spec, const std::vector<DeviceInfo>& devices);

/// Whether a batch has written anything into this folder.
bool holdsRecord(const QString& folder);

/// Whether this folder had no images before a batch filled it, so that a search for inputs can leave it out.
bool holdsOnlyResults(const QString& folder);

/// The start of the path of each file that a batch keeps for itself, such as "out/reticle-batch".
QString bookkeepingStem(const BatchSpec& spec);

}  // namespace reticle
