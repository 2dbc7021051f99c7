#pragma once

#include <QTest>

#include "tests/support/devices.hpp"

namespace reticle::test {

/// Call it from initTestCase_data() to run every test function on every device.
inline void addDeviceRows() {
    QTest::addColumn<QString>("deviceName");
    for (const std::string& name : deviceNames()) QTest::newRow(name.c_str()) << QString::fromStdString(name);
}

inline Device& currentDevice() {
    QFETCH_GLOBAL(QString, deviceName);
    return deviceNamed(deviceName.toStdString());
}

inline QString testDataPath(const QString& relative) {
    return qEnvironmentVariable("RETICLE_TEST_DATA") + '/' + relative;
}

/// The message of the exception that `action` throws; empty if it throws none.
template <class Exception, class Action>
QString messageOf(const Action& action) {
    try {
        action();
    } catch (const Exception& error) {
        return error.what();
    }
    return {};
}

}  // namespace reticle::test

#define SKIP_WITHOUT_TEST_DATA() \
    if (qEnvironmentVariableIsEmpty("RETICLE_TEST_DATA")) QSKIP("RETICLE_TEST_DATA is not set")

#define VERIFY_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(text))
