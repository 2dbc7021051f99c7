#include "io/pipeline_file.hpp"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTextStream>

#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"
#include "io/image_file.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "io/recipes.hpp"

namespace reticle {
namespace {

constexpr int formatVersion = 1;
constexpr qint64 maxFileBytes = 16'000'000;
constexpr auto example = R"({"version": 1, "steps": [{"op": "median", "radius": 2}]})";

QByteArray jsonText(const QJsonValue& value) {
    const QByteArray list = QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact);
    return list.mid(1, list.size() - 2);
}

/// Written by hand because QJsonObject sorts its keys, and a step reads best with its operation first.
QByteArray stepToJson(const Step& step) {
    QByteArrayList members;
    const auto add = [&](const std::string& key, const QJsonValue& value) {
        members.append(jsonText(key.c_str()) + ": " + jsonText(value));
    };
    add("op", step.operation.c_str());
    if (!step.id.empty()) add("id", step.id.c_str());
    if (!step.input.empty()) add("input", step.input.c_str());
    if (!step.enabled) add("enabled", false);
    for (const Parameter& parameter : operationNamed(step.operation).parameters) {
        add(parameter.name, valueToJson(parameter, step.arguments.at(parameter.name)));
    }
    return '{' + members.join(", ") + '}';
}

/// The value as it would be typed on the command line.
std::string argumentText(const QString& key, const QJsonValue& value) {
    if (value.isString()) return value.toString().trimmed().toStdString();
    if (value.isDouble()) return formatNumber(value.toDouble());
    if (value.isBool()) return jsonText(value).toStdString();
    if (value.isArray()) return jsonText(value).replace('"', "").toStdString();
    throw UsageError(concat(key.toStdString(), " cannot be ", jsonText(value).toStdString(),
                            ". Give it a value, or leave it out for its default"));
}

Step stepFromJson(const QJsonValue& value, std::size_t index) {
    const QJsonObject members = value.toObject();
    std::string subject = concat("step ", index + 1);
    try {
        if (!members["op"].isString()) {
            throw UsageError(R"(it names no operation. Write it as in {"op": "median", "radius": 2})");
        }
        Step step = makeStep(argumentText("op", members["op"]));
        subject += concat(" (", step.operation, ')');
        for (auto member = members.begin(); member != members.end(); ++member) {
            if (member.key() == "op") continue;
            setArgument(step, member.key().toStdString(), argumentText(member.key(), member.value()));
        }
        return step;
    } catch (const UsageError& error) {
        throw UsageError(concat(subject, ": ", error.what()));
    }
}

QJsonObject parseObject(const QByteArray& json) {
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(json, &error);
    if (error.error != QJsonParseError::NoError) {
        throw UsageError(concat("line ", json.left(error.offset).trimmed().count('\n') + 1,
                                " is not valid JSON: ", error.errorString().toStdString(),
                                ". Look there for a missing or extra comma, quote or bracket, or a comment"));
    }
    return document.object();
}

void checkVersion(const QJsonValue& value) {
    if (value.isUndefined()) return;
    const std::string text = argumentText("version", value);
    const double version = parseNumber(text).value_or(0);
    if (version == formatVersion) return;
    throw UsageError(concat("version ", text,
                            version > formatVersion ? " needs a newer Reticle" : " is unknown",
                            ". This one reads version ", formatVersion));
}

}  // namespace

QJsonValue valueToJson(const Parameter& parameter, const Value& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag;
    if (const auto* number = std::get_if<double>(&value); number && std::isfinite(*number)) return *number;
    if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
        QJsonArray list;
        for (const double number : *numbers) list.append(number);
        return list;
    }
    return QString::fromStdString(formatValue(parameter, value));
}

QByteArray pipelineToJson(const Pipeline& pipeline) {
    QByteArrayList lines;
    for (const Step& step : pipeline) lines.append("\n  " + stepToJson(step));
    return R"({"version": )" + QByteArray::number(formatVersion) + R"(, "steps": [)" + lines.join(',') +
           "\n]}\n";
}

Pipeline pipelineFromJson(const QByteArray& json) {
    const QJsonObject root = parseObject(json);
    checkVersion(root["version"]);
    for (const QString& key : root.keys()) {
        if (key == "version" || key == "steps") continue;
        throw UsageError(
            concat("the key \"", key.toStdString(), "\" is unknown. A pipeline looks like ", example));
    }
    if (!root["steps"].isArray()) {
        throw UsageError(concat("there is no list of \"steps\". A pipeline looks like ", example));
    }
    Pipeline pipeline;
    for (const auto& step : root["steps"].toArray()) pipeline.push_back(stepFromJson(step, pipeline.size()));
    return pipeline;
}

Pipeline loadPipeline(const QString& path) {
    QFile file(path);
    openInputFile(file);
    if (file.size() > maxFileBytes) {
        throw FileError(path, concat("is not a pipeline: those are at most ", formatBytes(maxFileBytes)));
    }
    try {
        return pipelineFromJson(QTextStream(&file).readAll().toUtf8());
    } catch (const UsageError& error) {
        throw FileError(path, error.what());
    }
}

void savePipeline(const QString& path, const Pipeline& pipeline, bool overwrite) {
    OutputFile file(path, overwrite);
    file.write(pipelineToJson(pipeline).toStdString());
    file.commit();
}

Pipeline resolvePipeline(const QString& nameOrPath) {
    if (const QFileInfo file(nameOrPath); !file.isFile()) {
        if (const Recipe* recipe = findRecipe(nameOrPath.toStdString())) return recipe->pipeline;
        if (!file.exists() && file.suffix().isEmpty()) {
            QStringList names;
            for (const Recipe& recipe : allRecipes()) names << QString::fromStdString(recipe.name);
            throw FileError(nameOrPath, "is neither a file nor a recipe. The recipes are " +
                                            names.join(", ").toStdString());
        }
    }
    if (!hasImageSuffix(nameOrPath)) return loadPipeline(nameOrPath);
    if (std::optional<Pipeline> pipeline = embeddedPipeline(nameOrPath)) return std::move(*pipeline);
    throw FileError(nameOrPath, "holds no pipeline. Only TIFF results that Reticle saved do");
}

}  // namespace reticle
