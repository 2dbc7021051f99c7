#pragma once

#include <map>

#include "compute/pipeline/parameter.hpp"

namespace reticle {

/// The id by which steps refer to the opened image.
inline constexpr std::string_view sourceId = "source";

struct Step {
    std::string operation;
    /// Optional; later steps refer to this one by it.
    std::string id;
    /// An earlier step's id or "source"; empty for the step before.
    std::string input;
    bool enabled = true;
    /// A value for every parameter of the operation.
    std::map<std::string, Value, std::less<>> arguments;

    bool operator==(const Step&) const = default;
};

using Pipeline = std::vector<Step>;

// These throw a UsageError that names what is unknown or out of range, and then change nothing.

/// A step with every parameter at its default.
Step makeStep(std::string_view operation);

/// `name` is a parameter, "id", "input" or "enabled".
void setArgument(Step& step, std::string_view name, std::string_view text);

/// Reads the form "median radius=2 id=smooth".
Step parseStep(std::string_view text);

/// The form that parseStep() reads, without the parameters that are at their defaults.
std::string formatStep(const Step& step);

}  // namespace reticle
