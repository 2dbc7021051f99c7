#include "ui/run_window.hpp"

#include <QApplication>

#include "ui/main_window.hpp"
#include "ui/model/workspace.hpp"
#include "ui/theme.hpp"

namespace reticle {

int runWindow(int argc, char** argv, const WindowOptions& options) {
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("reticle");
    QApplication::setApplicationName("reticle");

    // The device and the files open while the window is being built.
    Workspace workspace(options.deviceId);
    if (!options.files.isEmpty()) {
        workspace.open(options.files, options.pipeline);
    } else {
        workspace.openSample(options.pipeline);
    }
    applyTheme();
    MainWindow window(workspace);
    window.show();
    return QApplication::exec();
}

}  // namespace reticle
