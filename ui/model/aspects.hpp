#pragma once

#include <QFlags>

namespace reticle {

/// What has changed, so that each panel redraws only for what it shows.
enum class Aspect {
    /// Another document is shown. Every other aspect comes with it.
    document = 1 << 0,
    /// The steps, which of them is selected or an overlay, or which fails.
    steps = 1 << 1,
    display = 1 << 2,
    viewpoint = 1 << 3,
    picture = 1 << 4,
    histograms = 1 << 5,
    reports = 1 << 6,
    table = 1 << 7,
    readout = 1 << 8,
    all = (1 << 9) - 1,
};
Q_DECLARE_FLAGS(Aspects, Aspect)

constexpr Aspects operator|(Aspect a, Aspect b) {
    return Aspects(a) | b;
}

}  // namespace reticle
