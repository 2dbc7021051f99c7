#pragma once

#include <QObject>
#include <functional>

class QAction;
class QFileDialog;
class QMenu;
class QWidget;

namespace reticle {

class Canvas;
class Document;
class Workspace;

/// The File menu and its dialogs. None of them blocks: each calls back when it is answered.
class FileCommands : public QObject {
    Q_OBJECT

public:
    FileCommands(Workspace& workspace, QWidget& window, const Canvas& canvas, QMenu& menu);

    QAction* openAction() const { return open_; }
    QAction* saveResultAction() const { return saveResult_; }
    QAction* saveTableAction() const { return saveTable_; }

    /// Asks about unsaved steps first. `then` is called only once the document is closed.
    void close(Document& document, const std::function<void()>& then = {});

private:
    using PathHandler = std::function<void(const QString&)>;

    void addOpeningCommands(QMenu& menu);
    void addSavingCommands(QMenu& menu);
    QFileDialog* makeDialog(const QString& title, const QStringList& filters);
    /// Suggests the document's name with `ending`. `save` is called with that document current.
    void askWhereToSave(const QString& title, const QString& ending, const QStringList& filters,
                        const PathHandler& save);
    void saveResult();
    void saveSteps(const std::function<void()>& then);

    Workspace& workspace_;
    QWidget& window_;
    const Canvas& canvas_;
    QAction* open_ = nullptr;
    QAction* saveResult_ = nullptr;
    QAction* saveTable_ = nullptr;
};

}  // namespace reticle
