#pragma once

#include <QList>
#include <QString>

namespace reticle {

/// What became of one input.
struct FileOutcome {
    /// Empty on success.
    QString error;
    /// -1 unless objects were measured.
    qint64 objects = -1;
    double seconds = 0;
    /// The width of a pixel, and its unit.
    double pixelSize = 1;
    QString unit;
    /// What parameters given as `auto` came to, under names such as "threshold.level".
    QList<std::pair<QString, double>> autoValues;

    bool hasFailed() const { return !error.isEmpty(); }
};

}  // namespace reticle
