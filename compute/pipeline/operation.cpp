#include "compute/pipeline/operation.hpp"

#include "compute/base/error.hpp"
#include "compute/base/text.hpp"

namespace reticle {

const Parameter& Operation::parameter(std::string_view parameterName) const {
    const auto found = std::ranges::find(parameters, parameterName, &Parameter::name);
    if (found != parameters.end()) return *found;

    std::vector<std::string> names(parameters.size());
    std::ranges::transform(parameters, names.begin(), &Parameter::name);
    throw UsageError(concat(name, " has no parameter \"", parameterName, "\". It takes ",
                            names.empty() ? "none" : join(names, ", ")));
}

}  // namespace reticle
