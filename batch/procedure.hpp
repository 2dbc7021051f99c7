#pragma once

#include <optional>

#include "compute/pipeline/plan.hpp"
#include "compute/pipeline/table.hpp"

namespace reticle {

/// What is done to each input, apart from where the results go.
struct Procedure {
    Pipeline pipeline;
    /// The channel to work on, from 1. Measurements still see all channels.
    std::optional<int> channel;
    /// A `calibrate` step for the source itself, so that every step sees its result.
    std::optional<Step> calibration;

    /// The pipeline with the choice of channel written into it as a first step.
    Pipeline steps() const;

    /// The steps with the calibration written into them too, which give the same from the input alone.
    Pipeline stepsToRepeat() const;

    /// The table with the chosen channel's own number, where steps saw it as the first.
    std::shared_ptr<const Table> withInputsChannel(std::shared_ptr<const Table> table) const;

    bool makesTable() const;

    /// Throws a UsageError for what does not suit this image.
    Plan planFor(std::shared_ptr<const ImageSource> source) const;

    /// The message of an error in one of steps(), with the step numbered as in `pipeline`.
    std::string explain(const StepError& error) const;
};

// These throw a UsageError.

/// `setting` has the form ID.PARAMETER=VALUE, where ID is a step's id or the operation of just one step.
void applySetting(Pipeline& pipeline, const std::string& setting);

/// From "0.2um", or "0.2um,0.2um,1um" for x, y and z.
Step parsePixelSize(const std::string& text);

}  // namespace reticle
