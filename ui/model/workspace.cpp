#include "ui/model/workspace.hpp"

#include <QDir>
#include <QPointer>
#include <QSettings>

#include "compute/image/host_image.hpp"
#include "io/image_file.hpp"
#include "io/output_file.hpp"
#include "io/pipeline_file.hpp"
#include "io/samples.hpp"
#include "io/table_file.hpp"

namespace reticle {
namespace {

constexpr auto recentSetting = "recentFiles";

QString nameOf(const QString& path) {
    return QFileInfo(QDir::cleanPath(QFileInfo(path).absoluteFilePath())).fileName();
}

/// A source is an image file, or a folder of slices.
void refuseToReplace(const QStringList& sources, const QString& path) {
    const QFileInfo file(path);
    for (const QString& source : sources) {
        const bool isSlice =
            file.exists() && hasImageSuffix(path) && isSameFile(file.canonicalPath(), source);
        if (!isSlice && !isSameFile(path, source)) continue;
        throw Error(
            Workspace::tr("Nothing was saved: %1 is the original of an open image. Choose another name.")
                .arg(nameOf(path))
                .toStdString());
    }
}

/// A step's result for another thread. Each read is a turn on the worker, so the view stays live.
class WorkerImage final : public ImageSource {
public:
    WorkerImage(Worker& worker, NodePtr node, Tasks::IsCancelled isCancelled)
        : ImageSource(node->info),
          worker_(worker),
          node_(std::move(node)),
          isCancelled_(std::move(isCancelled)) {}

    void read(const HostView& destination) const override {
        if (isCancelled_()) throw Cancelled();
        if (node_->source) return node_->source->read(destination);
        worker_.runAndWait([&](Evaluator& evaluator) { evaluator.hostSource(node_)->read(destination); },
                           isCancelled_);
    }

private:
    Worker& worker_;
    NodePtr node_;
    Tasks::IsCancelled isCancelled_;
};

}  // namespace

Workspace::Workspace(const QString& deviceId)
    : devices_(tasks_, *worker_, deviceId), view_(tasks_, *worker_) {
    connect(&devices_, &DeviceChoice::switched, &view_, &LiveView::refresh);
}

Workspace::~Workspace() {
    // Both refer to the other members.
    worker_->cancelView();
    tasks_.cancelAndWait();
    worker_.reset();
}

void Workspace::setCurrent(Document* document) {
    view_.setDocument(document);
    emit documentsChanged();
}

void Workspace::close(const Document* document) {
    auto position = std::ranges::find(documents_, document, &std::unique_ptr<Document>::get);
    const std::unique_ptr<Document> closing = std::move(*position);
    position = documents_.erase(position);
    if (position == documents_.end() && !documents_.empty()) --position;
    setCurrent(current() != document ? current() : documents_.empty() ? nullptr : position->get());
}

void Workspace::open(const QStringList& paths, const std::optional<Pipeline>& pipeline) {
    QStringList images;
    QString stepsFile;
    for (const QString& path : paths) {
        if (path.endsWith(".json", Qt::CaseInsensitive)) {
            stepsFile = path;
        } else {
            images << path;
        }
    }
    if (images.isEmpty()) {
        if (!stepsFile.isEmpty()) loadSteps(stepsFile);
        return;
    }
    tasks_.run(tr("Opening %1").arg(nameOf(images.front())), [=,
                                                              this](const Tasks::IsCancelled& isCancelled) {
        const Pipeline steps = stepsFile.isEmpty() ? pipeline.value_or(Pipeline()) : loadPipeline(stepsFile);
        for (const QString& path : images) {
            if (isCancelled()) throw Cancelled();
            try {
                openOne(path, steps);
            } catch (const std::exception& error) {
                tasks_.notify({Notice::Kind::error, messageOf(error)});
            }
        }
    });
}

void Workspace::openOne(const QString& path, const Pipeline& pipeline) {
    const QFileInfo file(path);
    const std::shared_ptr<const ImageSource> image = file.isDir() ? openFolderAsStack(path) : openImage(path);
    tasks_.post([=, this, absolutePath = QDir::cleanPath(file.absoluteFilePath())] {
        add(std::make_unique<Document>(image, nameOf(path), absolutePath, pipeline));
        remember(absolutePath);
    });
    const std::optional<Pipeline> history = file.isDir() ? std::nullopt : embeddedPipeline(path);
    if (!history || history->empty()) return;
    tasks_.notify({Notice::Kind::advice,
                   tr("%1 holds the steps that made it. Show the original image, and restore them there.")
                       .arg(nameOf(path)),
                   tr("Restore steps"), [this, path] { loadSteps(path); }});
}

void Workspace::openGenerated(const QString& title,
                              std::function<std::shared_ptr<const ImageSource>()> generate,
                              const Pipeline& pipeline) {
    tasks_.run(tr("Making the sample"), [=, this, generate = std::move(generate)](const Tasks::IsCancelled&) {
        tasks_.post([=, this, image = generate()] {
            auto document = std::make_unique<Document>(image, title, QString(), pipeline);
            const auto edges = std::ranges::find(pipeline, "edges", &Step::id);
            if (edges != pipeline.end()) document->setOverlayStep(edges - pipeline.begin());
            add(std::move(document));
        });
    });
}

void Workspace::openSample(const std::optional<Pipeline>& pipeline) {
    openGenerated(tr("Sample cells"), sampleImage, pipeline.value_or(samplePipeline()));
}

QStringList Workspace::recentFiles() const {
    return QSettings().value(recentSetting).toStringList();
}

void Workspace::loadSteps(const QString& path) {
    if (current() == nullptr) {
        return tasks_.notify(
            {Notice::Kind::error, tr("Open an image first, to apply the steps of %1 to.").arg(nameOf(path))});
    }
    tasks_.run(tr("Opening %1").arg(nameOf(path)),
               [this, path, document = QPointer(current())](const Tasks::IsCancelled&) {
                   tasks_.post([document, steps = resolvePipeline(path)] {
                       if (document) document->replaceSteps(steps, tr("Load steps"));
                   });
               });
}

void Workspace::saveResult(const QString& path) {
    const Document& document = *current();
    const int index = document.selectedStep();
    if (index >= document.workingSteps()) {
        return tasks_.notify(
            {Notice::Kind::error, tr("Nothing was saved: %1").arg(document.error()->what())});
    }
    const Pipeline steps(document.pipeline().begin(), document.pipeline().begin() + index + 1);
    const auto write = [this, path, steps,
                        node = document.resultOf(index)](const Tasks::IsCancelled& isCancelled) {
        saveImage(path, WorkerImage(*worker_, node, isCancelled), {.overwrite = true, .pipeline = steps});
    };
    const bool embedsSteps = QFileInfo(path).suffix().startsWith("tif", Qt::CaseInsensitive);
    save(path, embedsSteps && steps == document.pipeline(), write, {});
}

void Workspace::saveSteps(const QString& path, const Then& then) {
    save(
        path, true,
        [path, steps = current()->pipeline()](const Tasks::IsCancelled&) { savePipeline(path, steps, true); },
        then);
}

void Workspace::saveTable(const QString& path) {
    const NodePtr node = view_.scene().table;
    if (!node) return tasks_.notify({Notice::Kind::error, tr("Nothing was saved: no step makes a table.")});
    const auto write = [this, path, node](const Tasks::IsCancelled& isCancelled) {
        std::shared_ptr<const Table> table;
        worker_->runAndWait([&](Evaluator& evaluator) { table = evaluator.table(node); }, isCancelled);
        reticle::saveTable(path, *table, true);
    };
    save(path, false, write, {});
}

void Workspace::savePicture(const QString& path, const QImage& picture) {
    const auto write = [path, picture](const Tasks::IsCancelled&) {
        const HostImage image({.shape = {picture.width(), picture.height(), 3}, .roles = {.rgb = true}});
        for (int y = 0; y < picture.height(); ++y) {
            const auto* colors = reinterpret_cast<const QRgb*>(picture.constScanLine(y));
            for (int channel = 0; channel < 3; ++channel) {
                std::transform(colors, colors + picture.width(), image.view().row<std::uint8_t>({channel}, y),
                               [channel](QRgb color) { return color >> (16 - 8 * channel) & 255; });
            }
        }
        saveImage(path, image, {.overwrite = true});
    };
    save(path, false, write, {});
}

void Workspace::stop() {
    tasks_.cancel();
    view_.stop();
}

void Workspace::add(std::unique_ptr<Document> document) {
    Document& added = *documents_.emplace_back(std::move(document));
    connect(&added.history(), &QUndoStack::cleanChanged, this, &Workspace::documentsChanged);
    setCurrent(&added);
}

void Workspace::remember(const QString& path) {
    constexpr int maxFiles = 10;
    QStringList files = recentFiles();
    files.removeAll(path);
    files.prepend(path);
    QSettings().setValue(recentSetting, files.mid(0, maxFiles));
    emit recentFilesChanged();
}

void Workspace::save(const QString& path, bool keepsAllSteps,
                     std::function<void(const Tasks::IsCancelled&)> write, const Then& then) {
    const auto finish = [=, this, document = QPointer(current()),
                         steps = current()->pipeline()](bool isSaved) {
        --saves_;
        if (isSaved) {
            if (keepsAllSteps && document && document->pipeline() == steps) document->history().setClean();
            tasks_.notify({Notice::Kind::success, tr("Saved %1").arg(QDir::toNativeSeparators(path))});
            if (then) then();
        }
        emit savingEnded(isSaved);
    };
    QStringList sources;
    for (const std::unique_ptr<Document>& document : documents_) {
        if (!document->path().isEmpty()) sources << document->path();
    }
    ++saves_;
    tasks_.run(tr("Saving %1").arg(nameOf(path)),
               [=, this, write = std::move(write)](const Tasks::IsCancelled& isCancelled) {
                   try {
                       refuseToReplace(sources, path);
                       write(isCancelled);
                   } catch (...) {
                       tasks_.post([=] { finish(false); });
                       throw;
                   }
                   tasks_.post([=] { finish(true); });
               });
}

}  // namespace reticle
