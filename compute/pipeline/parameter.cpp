#include "compute/pipeline/parameter.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/base/error.hpp"
#include "compute/base/text.hpp"
#include "compute/image/calibration.hpp"

namespace reticle {
namespace {

std::optional<Value> parsePlainNumber(const Parameter& parameter, std::string_view text) {
    const std::optional<double> number = parseNumber(text);
    if (!number) return std::nullopt;
    if (std::isnan(*number) && parameter.allowsNaN) return *number;
    const bool isAccepted = std::isfinite(*number) && *number >= parameter.range.min &&
                            *number <= parameter.range.max &&
                            (parameter.type != ParameterType::integer || *number == std::trunc(*number));
    return isAccepted ? std::optional<Value>(*number) : std::nullopt;
}

/// A number of pixels, or an amount with a unit such as "2um" or, for an area, "8um2".
std::optional<Value> parseMeasure(const Parameter& parameter, std::string_view text) {
    const std::size_t unitStart = std::min(text.find_first_not_of("0123456789.+-eE"), text.size());
    std::string_view unitText = text.substr(std::min(text.find_first_not_of(' ', unitStart), text.size()));
    bool isSquared = false;
    for (const std::string_view suffix : {"^2", "2", "²"}) {
        if (isSquared || !unitText.ends_with(suffix)) continue;
        unitText.remove_suffix(suffix.size());
        isSquared = true;
    }
    const std::string unit = canonicalUnit(unitText);
    if (unit.empty() && !(isSquared && unitText.empty()))
        return parsePlainNumber(parameter, text.substr(0, unitStart));

    const std::optional<double> amount = parseNumber(text.substr(0, unitStart));
    if (!amount || !metresPerUnit(unit) || isSquared != (parameter.type == ParameterType::area))
        return std::nullopt;
    return Quantity{*amount, unit};
}

std::optional<Value> parseNumbers(std::string_view text) {
    std::vector<double> numbers;
    for (const std::string& part : split(text, ",; []")) {
        const std::optional<double> number = parseNumber(part);
        if (!number || !std::isfinite(*number)) return std::nullopt;
        numbers.push_back(*number);
    }
    return numbers;
}

std::optional<Value> tryParse(const Parameter& parameter, std::string_view text) {
    if (text == "auto" && parameter.acceptsAuto()) return Auto{};
    switch (parameter.type) {
    case ParameterType::integer:
    case ParameterType::number:
    case ParameterType::level:
        return parsePlainNumber(parameter, text);
    case ParameterType::length:
    case ParameterType::area:
        return parseMeasure(parameter, text);
    case ParameterType::boolean:
        if (text == "true" || text == "1") return true;
        if (text == "false" || text == "0") return false;
        return std::nullopt;
    case ParameterType::choice:
        if (std::ranges::count(parameter.choices, text) == 0) return std::nullopt;
        break;
    case ParameterType::numbers:
        return parseNumbers(text);
    case ParameterType::mask:
        return parseMask(text);
    case ParameterType::levelOrStep:
        if (parseNumber(text)) return parsePlainNumber(parameter, text);
        break;
    case ParameterType::text:
    case ParameterType::step:
        break;
    }
    return std::string(text);
}

std::string describeRange(Range range) {
    if (std::isinf(range.min)) return std::isinf(range.max) ? "" : concat(" up to ", range.max);
    return std::isinf(range.max) ? concat(" of at least ", range.min)
                                 : concat(" from ", range.min, " to ", range.max);
}

std::string describeType(const Parameter& parameter) {
    const std::string range = describeRange(parameter.range);
    switch (parameter.type) {
    case ParameterType::integer:
        return "a whole number" + range;
    case ParameterType::number:
    case ParameterType::level:
        return "a number" + range;
    case ParameterType::length:
        return concat("a number", range, " (pixels), or a length such as 2um");
    case ParameterType::area:
        return concat("a number", range, " (pixels), or an area such as 8um2");
    case ParameterType::boolean:
        return "true or false";
    case ParameterType::choice:
        return "one of " + join(parameter.choices, ", ");
    case ParameterType::numbers:
        return "numbers with commas between them";
    case ParameterType::mask:
        return "rows of 0 and 1, all of one length and with at least one 1, such as 010/111/010";
    case ParameterType::step:
        return "the id of an earlier step, or source";
    case ParameterType::levelOrStep:
        return concat("a number", range, ", the id of an earlier step, or source");
    case ParameterType::text:
        break;
    }
    return "text";
}

}  // namespace

Parameter choiceParameter(std::string name, std::vector<std::string> choices, std::string help) {
    const std::string first = choices.front();
    return {.name = std::move(name),
            .type = ParameterType::choice,
            .defaultValue = first,
            .help = std::move(help),
            .choices = std::move(choices)};
}

std::string_view nameOf(ParameterType type) {
    constexpr std::array names{"integer", "number", "level",   "length", "area", "boolean",
                               "choice",  "text",   "numbers", "mask",   "step", "level_or_step"};
    return names[static_cast<std::size_t>(type)];
}

Value parseValue(const Parameter& parameter, std::string_view text) {
    if (std::optional<Value> value = tryParse(parameter, text)) return std::move(*value);
    throw UsageError(
        concat(parameter.name, " cannot be \"", text, "\": it must be ", describeAccepted(parameter)));
}

std::string formatValue(const Parameter& parameter, const Value& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* number = std::get_if<double>(&value)) return formatNumber(*number);
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    if (const auto* mask = std::get_if<Mask>(&value)) return formatMask(*mask);
    if (const auto* quantity = std::get_if<Quantity>(&value)) {
        return concat(quantity->amount, quantity->unit, parameter.type == ParameterType::area ? "2" : "");
    }
    if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
        std::vector<std::string> parts(numbers->size());
        std::ranges::transform(*numbers, parts.begin(), formatNumber);
        return join(parts, ",");
    }
    return "auto";
}

std::string describeAccepted(const Parameter& parameter) {
    return concat(describeType(parameter), parameter.allowsNaN ? ", or nan" : "",
                  parameter.acceptsAuto() ? ", or auto" : "");
}

}  // namespace reticle
