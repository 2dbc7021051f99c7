#pragma once

#include <QStatusBar>

namespace reticle {

class DeviceChoice;
class Workspace;

/// The pixel under the pointer, the zoom, and work that takes long enough to notice.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(Workspace& workspace, QAction* stop);
};

/// A list of the devices that switches between them.
QWidget* makeDeviceChooser(DeviceChoice& devices);

}  // namespace reticle
