#pragma once

#include "batch/file_outcome.hpp"

namespace reticle {

/// How far a batch has come.
struct BatchProgress {
    std::size_t total = 0;
    /// Includes the two below.
    std::size_t ended = 0;
    std::size_t failed = 0;
    std::size_t kept = 0;

    void count(const FileOutcome& outcome, bool isKept);

    /// Such as "2 min", at the rate of the `seconds` spent so far. Empty while there is no rate.
    QString timeLeft(double seconds) const;
};

/// Such as "4.2 s", "35 min" or "2.5 h".
QString roughDuration(double seconds);

}  // namespace reticle
