#include "ui/model/wording.hpp"

#include <QObject>
#include <QRegularExpression>

#include "compute/base/error.hpp"
#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"

namespace reticle {

QString titleOf(const Step& step) {
    return QString::fromStdString(operationNamed(step.operation).title);
}

QString asTitle(std::string_view name) {
    const QString words = QString::fromUtf8(name).replace('_', ' ');
    return words.left(1).toUpper() + words.mid(1);
}

QString shortNumber(double number, int digits) {
    const double size = std::abs(number);
    const bool showsAllDigits = size < 1e15 && (number == std::trunc(number) || size >= std::pow(10, digits));
    return showsAllDigits ? QString::number(number + 0.0, 'f', 0) : QString::number(number, 'g', digits);
}

QString levelText(double level, Range band) {
    const double spans = std::max(std::abs(level) / (band.max - band.min), 1.0);
    return shortNumber(level, std::min(4 + static_cast<int>(std::log10(std::min(spans, 1e12))), 15));
}

double roundedTo(double number, double step) {
    // 3 × 0.1 is not the number that "0.3" reads as.
    return QString::number(std::round(number / step) * step, 'g', 15).toDouble();
}

QString durationText(double seconds) {
    if (seconds >= 1) return QObject::tr("%1 s").arg(seconds, 0, 'f', 1);
    return QObject::tr("%1 ms").arg(seconds * 1e3, 0, 'f', seconds < 1e-3 ? 2 : seconds < 1e-2 ? 1 : 0);
}

QString unitSymbol(const std::string& unit) {
    if (unit == "um") return "µm";
    if (unit == "angstrom") return "Å";
    return unit.empty() ? "px" : QString::fromStdString(unit);
}

QString summaryOf(const Step& step) {
    const std::vector<Parameter>& parameters = operationNamed(step.operation).parameters;
    QStringList parts;
    for (const Parameter& parameter : parameters) {
        const Value& value = step.arguments.at(parameter.name);
        const bool isTelling = &parameter == &parameters.front() && !std::holds_alternative<Auto>(value) &&
                               !std::holds_alternative<bool>(value);
        const QString text = QString::fromStdString(formatValue(parameter, value));
        if ((value == parameter.defaultValue && !isTelling) || text.isEmpty()) continue;
        const QString name = asTitle(parameter.name).toLower();
        parts << (text == "true"                                         ? name
                  : parameter.type == ParameterType::choice && isTelling ? text
                                                                         : name + ' ' + text);
    }
    if (!step.input.empty()) parts << QObject::tr("from %1").arg(QString::fromStdString(step.input));
    return parts.join(", ");
}

std::string withDecimalPoint(QString typed) {
    static const QRegularExpression ambiguous(R"(^\s*[-+]?[1-9]\d{0,2},\d{3}(?!\d))");
    if (ambiguous.match(typed).hasMatch()) {
        throw UsageError(QObject::tr("The comma in %1 could mark decimals or thousands. Type %2 or %3")
                             .arg(typed, QString(typed).replace(',', '.'), QString(typed).remove(','))
                             .toStdString());
    }
    return typed.replace(',', '.').replace(QChar(0x2212), '-').trimmed().toStdString();
}

double typedNumber(const QString& typed) {
    const std::optional<double> number = parseNumber(withDecimalPoint(typed));
    if (!number || !std::isfinite(*number)) {
        throw UsageError(QObject::tr("\"%1\" is not a number").arg(typed).toStdString());
    }
    return *number;
}

Value typedValue(const Parameter& parameter, const QString& typed) {
    if (typed.trimmed().isEmpty()) return parameter.defaultValue;
    const bool takesCommas = parameter.type == ParameterType::numbers ||
                             parameter.type == ParameterType::mask || parameter.type == ParameterType::text;
    return parseValue(parameter, takesCommas ? typed.trimmed().toStdString() : withDecimalPoint(typed));
}

QString asRichText(const QString& plain) {
    return "<qt>" + plain.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

}  // namespace reticle
