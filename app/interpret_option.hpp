#pragma once

#include "compute/base/error.hpp"
#include "compute/base/text.hpp"

namespace reticle {

/// Calls `interpret`, and reports its failure as bad usage of the option.
template <class Interpret>
auto interpretOption(const char* option, const std::string& value, const Interpret& interpret) {
    try {
        return interpret();
    } catch (const Error& error) {
        const bool namesValue = std::string_view(error.what()).starts_with(value + ": ");
        throw UsageError(namesValue ? error.what() : concat(option, " \"", value, "\": ", error.what()));
    }
}

}  // namespace reticle
