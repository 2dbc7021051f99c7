#include "batch/progress.hpp"

namespace reticle {

void BatchProgress::count(const FileOutcome& outcome, bool isKept) {
    ++ended;
    failed += outcome.hasFailed() ? 1 : 0;
    kept += isKept ? 1 : 0;
}

QString BatchProgress::timeLeft(double seconds) const {
    if (ended == kept) return {};
    return roughDuration(seconds * static_cast<double>(total - ended) / static_cast<double>(ended - kept));
}

QString roughDuration(double seconds) {
    if (seconds < 100) return QString::number(seconds, 'f', seconds < 10 ? 1 : 0) + " s";
    if (seconds < 6000) return QString::number(seconds / 60, 'f', 0) + " min";
    return QString::number(seconds / 3600, 'f', 1) + " h";
}

}  // namespace reticle
