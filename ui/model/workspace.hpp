#pragma once

#include <QObject>

#include "ui/model/device_choice.hpp"
#include "ui/model/document.hpp"
#include "ui/model/live_view.hpp"

namespace reticle {

/// The open documents, and all that works on them. A window is a view of this.
///
/// Files are read and written off the GUI thread. A failure becomes a notice of tasks() and changes nothing.
class Workspace : public QObject {
    Q_OBJECT

public:
    using Then = std::function<void()>;

    explicit Workspace(const QString& deviceId);
    ~Workspace() override;

    Tasks& tasks() { return tasks_; }
    DeviceChoice& devices() { return devices_; }
    LiveView& view() { return view_; }

    const std::vector<std::unique_ptr<Document>>& documents() const { return documents_; }
    /// Null while the start page is shown.
    Document* current() const { return view_.document(); }
    void setCurrent(Document* document);
    /// Asks nothing.
    void close(const Document* document);

    /// Opens images, and folders as stacks. A pipeline file among them gives its steps to the others, or if
    /// there are none, to the current document.
    void open(const QStringList& paths, const std::optional<Pipeline>& pipeline = std::nullopt);
    void openGenerated(const QString& title, std::function<std::shared_ptr<const ImageSource>()> generate,
                       const Pipeline& pipeline);
    /// With steps of its own, unless others are given.
    void openSample(const std::optional<Pipeline>& pipeline = std::nullopt);
    /// The most recent first.
    QStringList recentFiles() const;

    /// Replaces the current document's steps by those of a pipeline file or a saved result.
    void loadSteps(const QString& path);

    // These replace an existing file, but never an open image's. `then` is called only once the file is
    // written.

    /// Saves the selected step's result, with the steps that made it.
    void saveResult(const QString& path);
    void saveSteps(const QString& path, const Then& then = {});
    /// Saves the table of the steps as they now stand, which may yet have to be computed.
    void saveTable(const QString& path);
    void savePicture(const QString& path, const QImage& picture);

    bool isSaving() const { return saves_ > 0; }

    /// Gives up on the view's computation and on all saving.
    void stop();

signals:
    /// Also when a document becomes modified or saved.
    void documentsChanged();
    void recentFilesChanged();
    void savingEnded(bool isSaved);

private:
    void add(std::unique_ptr<Document> document);
    void openOne(const QString& path, const Pipeline& pipeline);
    void remember(const QString& path);
    /// `keepsAllSteps` says that nothing of the current document is unsaved once `write` has run.
    void save(const QString& path, bool keepsAllSteps, std::function<void(const Tasks::IsCancelled&)> write,
              const Then& then);

    Tasks tasks_;
    std::unique_ptr<Worker> worker_ = std::make_unique<Worker>();
    DeviceChoice devices_;
    std::vector<std::unique_ptr<Document>> documents_;
    LiveView view_;
    int saves_ = 0;
};

}  // namespace reticle
