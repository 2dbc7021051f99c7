#include "ui/model/device_choice.hpp"

#include <QSettings>

#include "ui/model/tasks.hpp"
#include "ui/model/worker.hpp"

namespace reticle {
namespace {

constexpr auto deviceSetting = "device";

}  // namespace

DeviceChoice::DeviceChoice(Tasks& tasks, Worker& worker, const QString& id) : tasks_(tasks), worker_(worker) {
    const QString first = id.isEmpty() ? QSettings().value(deviceSetting, "auto").toString() : id;
    worker_.request(Worker::Slot::device, [this, first, token = tasks_.begin()] {
        if (!tryDevice(first) && first != "auto") tryDevice("auto");
        // Starting the other drivers must not delay the first picture.
        tasks_.post([this] {
            tasks_.run(tr("Looking for devices"), [this](const Tasks::IsCancelled&) {
                tasks_.post([this, survey = surveyDevices()] {
                    survey_ = survey;
                    emit changed();
                });
            });
        });
    });
}

void DeviceChoice::choose(const QString& id) {
    worker_.request(Worker::Slot::device, [this, id, token = tasks_.begin()] {
        const bool isOpen = tryDevice(id);
        tasks_.post([this, id, isOpen] {
            if (isOpen) QSettings().setValue(deviceSetting, id);
            emit changed();
            // Also after a failure, as the attempt has cancelled the view.
            emit switched();
        });
    });
}

bool DeviceChoice::tryDevice(const QString& id) {
    try {
        tasks_.post([this, info = worker_.useDevice(id.toStdString())] {
            current_ = info;
            emit changed();
        });
        return true;
    } catch (const std::exception& error) {
        const QString message = messageOf(error);
        tasks_.notify({Notice::Kind::error, message.left(1).toUpper() + message.mid(1)});
        return false;
    }
}

}  // namespace reticle
