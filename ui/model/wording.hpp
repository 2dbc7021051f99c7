#pragma once

#include <QString>

#include "compute/pipeline/step.hpp"

// How the window writes values, and reads what is typed into it.

namespace reticle {

QString titleOf(const Step& step);

/// "Sigma range" for "sigma_range".
QString asTitle(std::string_view name);

/// Whole numbers in full, others to a few significant digits. Always with a decimal point.
QString shortNumber(double number, int digits = 5);

/// A level of a band of samples, without digits that the band is too wide to need.
QString levelText(double level, Range band);

/// The nearest multiple of a round step, as the number that its short text reads as.
double roundedTo(double number, double step);

/// Such as "0.4 ms" or "2.1 s".
QString durationText(double seconds);

/// "µm" for "um".
QString unitSymbol(const std::string& unit);

/// The arguments that are not at their defaults.
QString summaryOf(const Step& step);

/// Turns a decimal comma into a point. Throws a UsageError where the comma could also mark thousands.
std::string withDecimalPoint(QString typed);

/// Throws a UsageError unless the text is a finite number.
double typedNumber(const QString& typed);

/// As parseValue(), but a number may have a decimal comma, and no text means the default.
Value typedValue(const Parameter& parameter, const QString& typed);

/// For tooltips and other places that take rich text.
QString asRichText(const QString& plain);

}  // namespace reticle
