#include "ui/status_bar.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QTimer>
#include <QToolButton>

#include "compute/base/text.hpp"
#include "ui/controls.hpp"
#include "ui/model/wording.hpp"
#include "ui/model/workspace.hpp"

namespace reticle {
namespace {

QWidget* makeActivity(Tasks& tasks, QAction* stop) {
    auto* activity = new QWidget;
    QLabel* description = makeLabel();
    auto* progress = new QProgressBar;
    progress->setRange(0, 0);
    progress->setFixedWidth(90);
    auto* layout = new QHBoxLayout(activity);
    layout->setContentsMargins({});
    layout->addWidget(description);
    layout->addWidget(progress);
    layout->addWidget(makeButton(stop));
    activity->hide();

    auto* delay = new QTimer(activity);
    delay->setSingleShot(true);
    delay->setInterval(300);
    QObject::connect(delay, &QTimer::timeout, activity, &QWidget::show);
    QObject::connect(&tasks, &Tasks::activityChanged, activity, [=, &tasks] {
        description->setText(tasks.description().isEmpty() ? StatusBar::tr("Computing")
                                                           : tasks.description());
        if (tasks.isIdle()) {
            delay->stop();
            activity->hide();
        } else if (!delay->isActive()) {
            delay->start();
        }
    });
    return activity;
}

QString entryFor(const DeviceInfo& device) {
    // A CPU driver's name for its device is long and says little.
    const QString name = device.kind == DeviceKind::gpu ? QString::fromStdString(device.name) : "CPU";
    return QString("%1 (%2)").arg(name, QString::fromStdString(device.id));
}

}  // namespace

StatusBar::StatusBar(Workspace& workspace, QAction* stop) {
    QLabel* readout = named(makeLabel(), tr("Pixel"));
    readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    readout->setIndent(8);
    QLabel* zoom = named(makeLabel({}, "muted"), tr("Zoom"));
    // So that the canvas keeps its size when the button to stop appears.
    zoom->setMinimumHeight(fontMetrics().height() + 10);
    setSizeGripEnabled(false);
    setContentsMargins(0, 0, 8, 0);
    addWidget(readout, 1);
    addPermanentWidget(makeActivity(workspace.tasks(), stop));
    addPermanentWidget(zoom);

    LiveView& view = workspace.view();
    view.watch(Aspect::readout, this, [=, &view] { readout->setText(view.readout()); });
    view.watch(Aspect::viewpoint | Aspect::steps, this, [=, &view] {
        zoom->setText(view.document() != nullptr
                          ? tr("Zoom %1%").arg(shortNumber(100 * view.viewport().zoom(), 2))
                          : QString());
    });
}

QWidget* makeDeviceChooser(DeviceChoice& devices) {
    auto* box = named(new ComboBox, StatusBar::tr("Device"));
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    box->setPlaceholderText(StatusBar::tr("No device"));
    QObject::connect(box, &QComboBox::activated, &devices, [&devices](int entry) {
        const std::vector<DeviceInfo>& all = devices.survey().devices;
        if (entry < std::ssize(all)) devices.choose(QString::fromStdString(all[entry].id));
    });
    QObject::connect(&devices, &DeviceChoice::changed, box, [box, &devices] {
        const QString current = devices.current() ? entryFor(*devices.current()) : QString();
        QStringList entries;
        for (const DeviceInfo& device : devices.survey().devices) entries << entryFor(device);
        if (entries.isEmpty() && devices.current()) entries << current;
        box->showItems(entries, static_cast<int>(entries.indexOf(current)));
        const QString missing = QString::fromStdString(join(devices.survey().missing, "\n"));
        box->setToolTip(asRichText((StatusBar::tr("The device that computes: %1")
                                        .arg(devices.current() ? devices.current()->name.c_str() : "") +
                                    '\n' + missing)
                                       .trimmed()));
    });
    return box;
}

}  // namespace reticle
