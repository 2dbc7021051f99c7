#include "compute/ops/registry.hpp"

#include "compute/base/error.hpp"
#include "compute/base/text.hpp"
#include "compute/ops/families.hpp"

namespace reticle {
namespace {

bool resembles(const Operation& operation, std::string_view name) {
    constexpr std::size_t commonStart = 3;
    return std::ranges::count(operation.keywords, name) > 0 ||
           operation.name.starts_with(name.substr(0, commonStart));
}

}  // namespace

const std::vector<Operation>& allOperations() {
    static const std::vector<Operation> all = [] {
        std::vector<Operation> operations;
        for (const auto family :
             {medianOperations, smoothingOperations, morphologyOperations, edgeOperations,
              histogramOperations, sumOperations, blobOperations, thresholdOperations, objectOperations,
              distanceOperations, measureOperations, warpOperations, basicOperations}) {
            std::ranges::move(family(), std::back_inserter(operations));
        }
        return operations;
    }();
    return all;
}

const Operation& operationNamed(std::string_view name) {
    const auto found = std::ranges::find(allOperations(), name, &Operation::name);
    if (found != allOperations().end()) return *found;

    std::vector<std::string> similar;
    for (const Operation& operation : allOperations()) {
        if (resembles(operation, name)) similar.push_back(operation.name);
    }
    throw UsageError(concat(
        "there is no operation \"", name, "\". ",
        similar.empty() ? "`reticle ops` lists them" : concat("Did you mean ", join(similar, " or "), '?')));
}

}  // namespace reticle
