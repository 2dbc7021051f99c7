#pragma once

#include <QDir>
#include <QTemporaryDir>

namespace reticle::test {

inline QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class ScratchFolder {
public:
    QString path() const { return folder_.path(); }
    QString operator/(const QString& name) const { return folder_.filePath(name); }

    /// Returns the file's path.
    QString write(const QString& name, const QByteArray& contents) const {
        QFile file(*this / name);
        if (!file.open(QIODevice::WriteOnly) || file.write(contents) != contents.size())
            qFatal("cannot write %s", qPrintable(name));
        return file.fileName();
    }

    QStringList names() const {
        return QDir(path()).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot);
    }

private:
    QTemporaryDir folder_;
};

}  // namespace reticle::test
