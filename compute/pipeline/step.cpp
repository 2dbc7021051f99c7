#include "compute/pipeline/step.hpp"

#include <set>

#include "compute/base/error.hpp"
#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"

namespace reticle {
namespace {

std::string checkedId(std::string_view id) {
    if (id == sourceId || id == "auto" || parseNumber(id) ||
        id.find_first_of(" \t\n=.") != std::string_view::npos) {
        throw UsageError(
            concat("id cannot be \"", id,
                   "\": it must be a word without spaces, dots or =, other than source and auto"));
    }
    return std::string(id);
}

/// The operation, then each NAME=VALUE. People type spaces around the = and within a value, as in "2 um".
std::vector<std::string> splitIntoAssignments(std::string_view text) {
    std::vector<std::string> words = split(text, " \t\r\n");
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string& word = words[i];
        const bool isName = i + 1 < words.size() && words[i + 1].starts_with('=');
        if (parts.size() < 2 || isName || (word.find('=') != std::string::npos && !word.starts_with('='))) {
            parts.push_back(word);
        } else {
            parts.back() += word.starts_with('=') || parts.back().ends_with('=') ? word : ' ' + word;
        }
    }
    return parts;
}

}  // namespace

Step makeStep(std::string_view operation) {
    Step step{.operation = std::string(operation)};
    for (const Parameter& parameter : operationNamed(operation).parameters) {
        step.arguments.emplace(parameter.name, parameter.defaultValue);
    }
    return step;
}

void setArgument(Step& step, std::string_view name, std::string_view text) {
    if (name == "id") {
        step.id = checkedId(text);
    } else if (name == "input") {
        step.input = text;
    } else if (name == "enabled") {
        step.enabled = std::get<bool>(parseValue({"enabled", ParameterType::boolean, true}, text));
    } else {
        const Parameter& parameter = operationNamed(step.operation).parameter(name);
        step.arguments.insert_or_assign(parameter.name, parseValue(parameter, text));
    }
}

Step parseStep(std::string_view text) {
    const std::vector<std::string> parts = splitIntoAssignments(text);
    if (parts.empty()) throw UsageError("a step is empty. Write it as in \"median radius=2\"");

    Step step = makeStep(parts.front());
    std::set<std::string> given;
    for (const std::string& part : std::span(parts).subspan(1)) {
        const std::size_t equals = part.find('=');
        if (equals == std::string::npos)
            throw UsageError(concat('"', part, "\" is not of the form NAME=VALUE"));
        const std::string name = part.substr(0, equals);
        if (!given.insert(name).second) throw UsageError(concat(name, " is given twice"));
        setArgument(step, name, std::string_view(part).substr(equals + 1));
    }
    return step;
}

std::string formatStep(const Step& step) {
    std::string text = step.operation;
    for (const Parameter& parameter : operationNamed(step.operation).parameters) {
        const Value& value = step.arguments.at(parameter.name);
        if (value != parameter.defaultValue)
            text += concat(' ', parameter.name, '=', formatValue(parameter, value));
    }
    if (!step.id.empty()) text += " id=" + step.id;
    if (!step.input.empty()) text += " input=" + step.input;
    if (!step.enabled) text += " enabled=false";
    return text;
}

}  // namespace reticle
