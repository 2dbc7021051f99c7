#pragma once

#include <memory>
#include <span>

#include "compute/image/image_info.hpp"
#include "compute/pipeline/arguments.hpp"

namespace reticle {

class Stage;

/// The one declaration of an operation. Forms, the command line, files, docs and tests derive from it.
struct Operation {
    std::string name;
    /// For menus and lists, such as "Mean shift".
    std::string title;
    /// The menu it stands in, such as "Smooth".
    std::string category;
    std::string help;
    /// Other words that users know it by.
    std::vector<std::string> keywords;
    std::vector<Parameter> parameters;

    /// Binds the operation to its inputs: the step's own, then one for each parameter that names a step.
    /// It is cheap and needs no device. Throws a UsageError for arguments that do not suit the inputs.
    std::unique_ptr<Stage> (*bind)(const Arguments& arguments, std::span<const ImageInfo> inputs) = nullptr;

    /// It moves pixels to another grid, so images combined with its result must pass through it too.
    bool changesGrid = false;
    bool makesTable = false;

    /// Throws a UsageError that lists the parameters.
    const Parameter& parameter(std::string_view parameterName) const;
};

/// The `bind` of an operation whose stage is constructed from the same two arguments.
template <class ConcreteStage>
std::unique_ptr<Stage> bindStage(const Arguments& arguments, std::span<const ImageInfo> inputs) {
    return std::make_unique<ConcreteStage>(arguments, inputs);
}

}  // namespace reticle
