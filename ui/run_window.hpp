#pragma once

#include <QStringList>
#include <optional>

#include "compute/pipeline/step.hpp"

namespace reticle {

struct WindowOptions {
    /// With none, the window opens on a generated sample.
    QStringList files;
    /// Applied to each of the files.
    std::optional<Pipeline> pipeline;
    /// Empty takes the device that was chosen last.
    QString deviceId;
};

/// Makes the QApplication, shows the window and returns the exit status once it is closed.
int runWindow(int argc, char** argv, const WindowOptions& options);

}  // namespace reticle
