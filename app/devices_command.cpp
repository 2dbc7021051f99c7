#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <iomanip>
#include <iostream>

#include "app/commands.hpp"
#include "compute/device/discovery.hpp"

namespace reticle {

void devicesCommand(bool json) {
    const DeviceSurvey survey = surveyDevices();
    QJsonArray list;
    for (const DeviceInfo& device : survey.devices) {
        const char* kind = device.kind == DeviceKind::gpu ? "gpu" : "cpu";
        list.append(QJsonObject{{"id", device.id.c_str()}, {"name", device.name.c_str()}, {"kind", kind}});
        if (!json)
            std::cout << std::left << std::setw(10) << device.id << kind << "  " << device.name << '\n';
    }
    if (json) std::cout << QJsonDocument(list).toJson().toStdString();
    if (survey.devices.empty() && !json) std::cout << "There is no device to compute on.\n";
    for (const std::string& reason : survey.missing) (json ? std::cerr : std::cout) << reason << '\n';
}

}  // namespace reticle
