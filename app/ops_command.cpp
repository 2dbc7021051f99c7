#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <cmath>
#include <iomanip>
#include <iostream>

#include "app/commands.hpp"
#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"
#include "io/pipeline_file.hpp"

namespace reticle {
namespace {

using Operations = std::span<const Operation>;

constexpr auto referenceIntroduction = R"(# Operations

`reticle ops --markdown` generates this page, and `reticle ops NAME` prints one entry.

- Samples are u8, u16, i16, u32, i32, i64, f32 or f64. A result has its input's type unless stated; integers round to
  nearest and saturate.
- Steps work on each channel and plane separately unless stated. Filters carry alpha along unchanged.
- A bare length or area is in pixels. On a calibrated image it may carry a unit instead: `2um`, `8um2`.
- x runs right and y down, from 0. Channels, slices and frames count from 1.
- NaN is missing data, and so is what a warp fills in.
- Every step also takes `id`, `input` and `enabled`: see [the command line](command-line.md#pipeline-files).
)";

QJsonArray toJson(const std::vector<std::string>& texts) {
    QJsonArray list;
    for (const std::string& text : texts) list.append(text.c_str());
    return list;
}

QJsonObject toJson(const Parameter& parameter) {
    QJsonObject json{{"name", parameter.name.c_str()},
                     {"type", nameOf(parameter.type).data()},
                     {"default", valueToJson(parameter, parameter.defaultValue)},
                     {"auto", parameter.acceptsAuto()},
                     {"help", parameter.help.c_str()}};
    if (std::isfinite(parameter.range.min)) json["min"] = parameter.range.min;
    if (std::isfinite(parameter.range.max)) json["max"] = parameter.range.max;
    if (!parameter.choices.empty()) json["choices"] = toJson(parameter.choices);
    if (!parameter.unit.empty()) json["unit"] = parameter.unit.c_str();
    return json;
}

void printJson(Operations operations) {
    QJsonArray list;
    for (const Operation& operation : operations) {
        QJsonArray parameters;
        for (const Parameter& parameter : operation.parameters) parameters.append(toJson(parameter));
        list.append(QJsonObject{{"name", operation.name.c_str()},
                                {"title", operation.title.c_str()},
                                {"category", operation.category.c_str()},
                                {"help", operation.help.c_str()},
                                {"keywords", toJson(operation.keywords)},
                                {"makes_table", operation.makesTable},
                                {"parameters", parameters}});
    }
    std::cout << QJsonDocument(list).toJson().toStdString();
}

/// Categories come in the order of their first operations.
void printByCategory(Operations operations, const char* headingStart, const char* headingEnd,
                     void (*print)(const Operation&)) {
    for (const Operation& first : operations) {
        if (&*std::ranges::find(operations, first.category, &Operation::category) != &first) continue;
        std::cout << headingStart << first.category << headingEnd;
        for (const Operation& operation : operations) {
            if (operation.category == first.category) print(operation);
        }
    }
}

std::string defaultOf(const Parameter& parameter) {
    return formatValue(parameter, parameter.defaultValue);
}

void printSummary(const Operation& operation) {
    const std::string firstSentence = operation.help.substr(0, operation.help.find(". "));
    std::cout << "  " << std::left << std::setw(21) << operation.name << firstSentence
              << (firstSentence.ends_with('.') ? "\n" : ".\n");
}

void printDetails(const Operation& operation) {
    std::cout << operation.name << ": " << operation.help << '\n';
    for (const Parameter& parameter : operation.parameters) {
        std::cout << "\n  " << parameter.name << '=' << defaultOf(parameter) << "\n      " << parameter.help
                  << "\n      Takes " << describeAccepted(parameter) << ".\n";
    }
}

void printMarkdown(const Operation& operation) {
    const auto cell = [](const std::string& text) {
        return QString(text.c_str()).replace('|', "\\|").toStdString();
    };
    std::cout << "\n### " << operation.name << "\n\n" << operation.help << '\n';
    if (!operation.parameters.empty())
        std::cout << "\n| Parameter | Default | Takes | Meaning |\n|---|---|---|---|\n";
    for (const Parameter& parameter : operation.parameters) {
        const std::string value = defaultOf(parameter);
        std::cout << "| `" << parameter.name << "` | "
                  << (value.empty() ? "none" : concat('`', cell(value), '`')) << " | "
                  << cell(describeAccepted(parameter)) << " | " << cell(parameter.help) << " |\n";
    }
}

}  // namespace

void opsCommand(const OpsOptions& options) {
    const bool isForAll = options.name.empty();
    const Operations operations =
        isForAll ? Operations(allOperations()) : Operations(&operationNamed(options.name), 1);
    if (options.json) return printJson(operations);
    if (!isForAll) return (options.markdown ? printMarkdown : printDetails)(operations.front());
    if (options.markdown) {
        std::cout << referenceIntroduction;
        return printByCategory(operations, "\n## ", "\n", printMarkdown);
    }
    printByCategory(operations, "", ":\n", printSummary);
    std::cout << "\n`reticle ops NAME` explains an operation's parameters.\n";
}

}  // namespace reticle
