#pragma once

#include <QLineF>

#include "compute/image/calibration.hpp"
#include "compute/pipeline/plan.hpp"
#include "compute/pipeline/stage.hpp"

// The steps that a gesture makes or changes. Forms, menus and lists know no operation by name.

namespace reticle {

class Document;

bool isThreshold(const Step& step);

/// Adds a threshold of the selected step's result, on `channel` if there is a choice.
void addThreshold(Document& document, int channel);

/// The levels that a threshold keeps, with an infinite end where it has no limit. Nothing while they are
/// being worked out, and for a threshold that has no single level.
std::optional<Range> keptLevels(const Step& threshold, const AutoValues& autoValues);

/// The channel that a threshold reads, if it names one.
std::optional<int> thresholdChannel(const Step& threshold);

/// The image whose levels a threshold compares: its input, or for a colour the grey value.
NodePtr thresholdedImage(const Document& document, int index);

/// Completes an edit of a step. A threshold that becomes manual starts at the levels that it had found, and
/// one that is given another method lets go of its levels, which would override it.
Step withConsequences(const Step& before, Step after, const AutoValues& autoValues);

/// Makes the selected threshold a manual one.
void keepLevels(Document& document, Range levels);

/// Adds a step that measures the selected step's objects.
void addMeasurement(Document& document);

/// Replaces the steps, but for a calibration that leads them. If they cannot take several channels, they
/// get the active one.
void applyRecipe(Document& document, const Pipeline& recipe, const QString& title);

/// Gives the selected step's result this calibration, as early in the pipeline as its grid allows, so that
/// lengths and areas in all later steps can be given in its unit.
void calibrate(Document& document, const Calibration& calibration);

/// The calibration under which a line, in pixels, has this length. Pixels keep their aspect ratio.
Calibration calibrationFrom(const QLineF& line, double length, const std::string& unit, Calibration before);

double lengthOf(const QLineF& line, const Calibration& calibration);

}  // namespace reticle
