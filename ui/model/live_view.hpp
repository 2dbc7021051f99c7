#pragma once

#include <QObject>

#include "ui/model/aspects.hpp"
#include "ui/model/scene_renderer.hpp"
#include "ui/model/tasks.hpp"
#include "ui/model/viewport.hpp"
#include "ui/model/worker.hpp"

namespace reticle {

/// The latest that the worker has delivered. While it is busy, parts may be of an earlier scene.
struct ViewResults {
    Picture picture;
    /// The scene of `picture`.
    std::shared_ptr<const Scene> drawnScene;
    Histograms histograms;
    std::optional<Range> levelsExtent;
    /// By the key of a step's node.
    std::map<Hash, StepReport> reports;
    std::shared_ptr<const ResultTable> table;
    /// Why there is no current picture, or empty.
    QString problem;
    /// What is missing or out of date will stay so, after a stop or a failure.
    bool isAbandoned = false;
};

/// Keeps a picture, histograms, times and a table up to date with the document that is shown.
class LiveView : public QObject {
    Q_OBJECT

public:
    LiveView(Tasks& tasks, Worker& worker);

    /// Null while the start page is shown. scene() and viewport() need a document.
    Document* document() const { return document_; }
    void setDocument(Document* document);
    const Scene& scene() const { return *scene_; }
    Viewport viewport() const;
    const ViewResults& results() const { return results_; }
    /// Of the pixel that point() was last given. Empty while the pointer is elsewhere.
    const QString& readout() const { return readout_; }

    /// Whether the picture is the exact one of the document as it now stands.
    bool isPictureCurrent() const { return results_.drawnScene == scene_ && !results_.picture.isPreview; }
    /// Null for a step that has not been computed as it now stands.
    const StepReport* reportOf(int stepIndex) const;
    /// What the selected step's `auto` values came to, as far as that is known.
    AutoValues autoValues() const;
    /// The contrast on screen, of the adjusted layer's active channel.
    std::optional<Range> activeLimits() const;

    /// Calls `update` now and whenever one of the aspects changes.
    void watch(Aspects aspects, const QObject* context, const std::function<void()>& update);

    void setCanvas(QSize size, double pixelRatio);
    void point(std::optional<QPoint> pixel);
    /// Selects the object at a pixel, or none.
    void pick(QPoint pixel);

    void refresh();
    /// Gives up on the current computation.
    void stop();

signals:
    void changed(reticle::Aspects aspects);

private:
    struct Request {
        std::shared_ptr<const Scene> scene;
        ScreenGrid grid;
        double pixelRatio = 1;
        /// Tells one showing of a document from the next.
        int showing = 0;
        Tasks::Token token;
    };

    void onDocumentChanged(Aspects aspects);
    Request currentRequest();
    void submit(Worker::Slot slot, const Request& request, std::function<void(Evaluator&)> work);

    // These run on the worker.
    void drawFirst(Evaluator& evaluator, const Request& request);
    Picture::Limits drawExactly(Evaluator& evaluator, const Request& request);
    void computeDetails(Evaluator& evaluator, const Request& request, const Picture::Limits& drawn);
    void deliverPicture(const Request& request, const Picture& picture);
    void deliverReports(const Evaluator& evaluator, const Request& request);
    void deliver(const Request& request, std::function<void()> apply);

    Tasks& tasks_;
    Worker& worker_;
    SceneRenderer renderer_;

    Document* document_ = nullptr;
    int showing_ = 0;
    std::shared_ptr<const Scene> scene_;
    QSize canvas_;
    double pixelRatio_ = 1;
    bool isRefreshPosted_ = false;
    std::optional<QPoint> pointed_;
    std::optional<QPoint> picked_;
    ViewResults results_;
    QString readout_;
};

}  // namespace reticle
