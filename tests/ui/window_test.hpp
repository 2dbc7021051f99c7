#pragma once

#include <QFile>
#include <QTemporaryDir>

#include "io/image_file.hpp"
#include "tests/support/images.hpp"
#include "tests/support/qt_support.hpp"
#include "tests/ui/window_driver.hpp"
#include "ui/model/workspace.hpp"

namespace reticle::test {

/// The base of tests that get a fresh window and folder for every function, on every real device.
class WindowTest : public QObject {
protected:
    static void addRealDeviceRows() {
        QTest::addColumn<QString>("deviceName");
        for (const std::string& name : deviceNames()) {
            if (name != "as-gpu") QTest::newRow(name.c_str()) << QString::fromStdString(name);
        }
    }

    static QString deviceId() {
        QFETCH_GLOBAL(QString, deviceName);
        return deviceName;
    }

    void startWindow() {
        folder_.emplace();
        app.emplace(deviceId());
    }

    QString pathOf(const QString& name) const { return folder_->filePath(name); }

    QString saved(const QString& name, const ImagePtr& image) const {
        saveImage(pathOf(name), *image);
        return pathOf(name);
    }

    QString written(const QString& name, const QByteArray& bytes) const {
        QFile file(pathOf(name));
        if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
            qFatal("cannot write a test file");
        return file.fileName();
    }

    static QByteArray contentsOf(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    /// Such as "median radius=2 | sobel".
    QString steps() const {
        QStringList texts;
        for (const Step& step : app->document().pipeline()) texts << QString::fromStdString(formatStep(step));
        return texts.join(" | ");
    }

    std::optional<WindowDriver> app;

private:
    std::optional<QTemporaryDir> folder_;
};

inline QColor gray(int level) {
    return {level, level, level};
}

inline bool isNear(const QColor& a, const QColor& b, int tolerance = 2) {
    return std::max({std::abs(a.red() - b.red()), std::abs(a.green() - b.green()),
                     std::abs(a.blue() - b.blue())}) <= tolerance;
}

}  // namespace reticle::test

#define COMPARE_COLOR(actual, expected) \
    QVERIFY2(isNear(actual, expected), qPrintable((actual).name() + " is not " + QColor(expected).name()))
