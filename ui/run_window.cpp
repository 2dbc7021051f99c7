#include "ui/run_window.hpp"

#include <QApplication>
#include <QMainWindow>

namespace reticle {

int runWindow(int argc, char** argv, const WindowOptions& options) {
    const QApplication application(argc, argv);
    QMainWindow window;
    window.setWindowTitle(options.files.join(", "));
    window.show();
    return QApplication::exec();
}

}  // namespace reticle
