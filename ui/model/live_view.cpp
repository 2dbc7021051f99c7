#include "ui/model/live_view.hpp"

#include "ui/model/document.hpp"
#include "ui/model/wording.hpp"

namespace reticle {
namespace {

QString textOf(const Readout& readout, const Scene& scene) {
    const QPoint pixel = readout.pixel;
    const Calibration& calibration = scene.info().calibration;
    QString text = QString("x %1  y %2").arg(pixel.x()).arg(pixel.y());
    if (calibration.isCalibrated()) {
        text += QString("  (%1, %2 %3)")
                    .arg(shortNumber(pixel.x() * calibration.pixelSize[0], 4),
                         shortNumber(pixel.y() * calibration.pixelSize[1], 4), unitSymbol(calibration.unit));
    }
    for (std::size_t i = 0; i < scene.layers.size(); ++i) {
        const Layer& layer = scene.layers[i];
        QStringList values;
        for (const double sample : readout.samples[i]) values << shortNumber(sample, 7);
        const QString name = isLabels(layer.info().kind)                ? LiveView::tr("Label")
                             : layer.stepIndex == Document::sourceIndex ? LiveView::tr("Source")
                             : scene.steps[layer.stepIndex] ? titleOf(scene.steps[layer.stepIndex]->step)
                                                            : LiveView::tr("Value");
        text += "   ·   " + name + ' ' + values.join(", ");
    }
    return text;
}

std::optional<ObjectId> objectIn(const Readout& readout, const Scene& scene) {
    for (std::size_t i = scene.layers.size(); i-- > 0;) {
        const Layer& layer = scene.layers[i];
        for (int channel = 0; isLabels(layer.info().kind) && channel < std::ssize(layer.channels);
             ++channel) {
            const auto label = static_cast<std::int64_t>(readout.samples[i][channel]);
            if (label != 0 && layer.channels[channel].isVisible)
                return ObjectId{label, {channel, scene.slice, scene.frame}};
        }
    }
    return std::nullopt;
}

}  // namespace

LiveView::LiveView(Tasks& tasks, Worker& worker) : tasks_(tasks), worker_(worker) {}

void LiveView::setDocument(Document* document) {
    if (document == document_) return;
    if (document_ != nullptr) document_->disconnect(this);
    worker_.cancelView();
    document_ = document;
    ++showing_;
    scene_.reset();
    results_ = {};
    readout_.clear();
    pointed_ = picked_ = std::nullopt;
    if (document_ != nullptr) connect(document_, &Document::changed, this, &LiveView::onDocumentChanged);
    onDocumentChanged(Aspect::all);
}

Viewport LiveView::viewport() const {
    const Shape& shape = scene_->info().shape;
    return {document_->viewpoint(), {shape.width, shape.height}, canvas_, pixelRatio_};
}

const StepReport* LiveView::reportOf(int stepIndex) const {
    if (stepIndex < 0 || stepIndex >= std::ssize(scene_->steps) || !scene_->steps[stepIndex]) return nullptr;
    const auto report = results_.reports.find(scene_->steps[stepIndex]->key);
    return report != results_.reports.end() ? &report->second : nullptr;
}

AutoValues LiveView::autoValues() const {
    const StepReport* report = reportOf(document_->selectedStep());
    return report != nullptr ? report->autoValues : AutoValues();
}

std::optional<Range> LiveView::activeLimits() const {
    const Layer* layer = scene_->adjustedLayer();
    if (layer == nullptr) return std::nullopt;
    const std::size_t channel = scene_->activeChannel;
    if (layer->limits[channel]) return layer->limits[channel];
    const Scene* drawn = results_.drawnScene.get();
    if (drawn == nullptr || !drawn->adjusted || !layer->channels[channel].isVisible) return std::nullopt;
    const std::vector<Range>& limits = results_.picture.limits[*drawn->adjusted];
    return channel < limits.size() ? std::optional(limits[channel]) : std::nullopt;
}

void LiveView::watch(Aspects aspects, const QObject* context, const std::function<void()>& update) {
    connect(this, &LiveView::changed, context, [aspects, update](Aspects changes) {
        if (changes.testAnyFlags(aspects)) update();
    });
    update();
}

void LiveView::setCanvas(QSize size, double pixelRatio) {
    if (size == canvas_ && pixelRatio == pixelRatio_) return;
    canvas_ = size;
    pixelRatio_ = pixelRatio;
    onDocumentChanged(Aspect::viewpoint);
}

void LiveView::point(std::optional<QPoint> pixel) {
    pointed_ = pixel;
    const bool isInImage = pixel && document_ != nullptr && pixel->x() < scene_->info().shape.width &&
                           pixel->y() < scene_->info().shape.height;
    // A preview has no numbers, and after a stop a passing pointer must not start the computation again.
    if (!isInImage || !results_.problem.isEmpty() || results_.picture.isPreview) {
        readout_.clear();
        emit changed(Aspect::readout);
        return;
    }
    const Request request = currentRequest();
    submit(Worker::Slot::readout, request, [this, request, pixel, picked = picked_](Evaluator& evaluator) {
        const Scene& scene = *request.scene;
        if (picked) {
            deliver(request, [this, picked, object = objectIn(readPixel(evaluator, scene, *picked), scene)] {
                if (picked_ == picked) picked_.reset();
                document_->changeDisplay([&](Display& display) { display.selectedObject = object; });
            });
        }
        deliver(request, [this, text = textOf(readPixel(evaluator, scene, *pixel), scene)] {
            if (pointed_) readout_ = text;
            emit changed(Aspect::readout);
        });
    });
}

void LiveView::pick(QPoint pixel) {
    // It goes with every read-out until it is answered, as the next move would replace it.
    picked_ = pixel;
    point(pixel);
}

void LiveView::refresh() {
    if (std::exchange(isRefreshPosted_, true)) return;
    // Changes that come together make one request.
    tasks_.post([this, token = tasks_.begin()] {
        isRefreshPosted_ = false;
        if (document_ == nullptr || canvas_.isEmpty()) return;
        const Request request = currentRequest();
        if (request.grid.isEmpty()) return;
        submit(Worker::Slot::picture, request,
               [this, request](Evaluator& evaluator) { drawFirst(evaluator, request); });
    });
}

void LiveView::stop() {
    worker_.cancelView();
    if (document_ == nullptr) return;
    ++showing_;
    results_.isAbandoned = true;
    Aspects changes = Aspect::picture;
    if (!isPictureCurrent()) results_.problem = tr("Stopped. Change a step to compute again.");
    if (results_.table && (!scene_->table || scene_->table->key != results_.table->node()->key)) {
        results_.table.reset();
        changes |= Aspect::table;
    }
    emit changed(changes);
}

void LiveView::onDocumentChanged(Aspects aspects) {
    if (aspects.testFlag(Aspect::steps)) picked_.reset();
    if (document_ != nullptr && aspects.testAnyFlags(Aspect::steps | Aspect::display)) {
        scene_ = std::make_shared<Scene>(composeScene(*document_));
    }
    refresh();
    emit changed(aspects);
}

LiveView::Request LiveView::currentRequest() {
    return {scene_, viewport().grid(), pixelRatio_, showing_, tasks_.begin()};
}

void LiveView::submit(Worker::Slot slot, const Request& request, std::function<void(Evaluator&)> work) {
    worker_.request(slot, [this, slot, request, work = std::move(work)] {
        try {
            work(worker_.evaluator());
        } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): a newer request takes over
        } catch (const StepError& failure) {
            deliver(request, [this, failure, scene = request.scene] {
                if (scene == scene_) document_->reportFailure(failure);
            });
        } catch (const std::exception& error) {
            deliver(request, [this, slot, message = messageOf(error)] {
                if (slot == Worker::Slot::readout) return;
                if (slot == Worker::Slot::picture) {
                    results_ = {.problem = message};
                } else {
                    results_.table.reset();
                    tasks_.notify({Notice::Kind::error, message});
                }
                results_.isAbandoned = true;
                emit changed(Aspect::picture | Aspect::histograms | Aspect::reports | Aspect::table);
            });
        }
    });
}

void LiveView::drawFirst(Evaluator& evaluator, const Request& request) {
    renderer_.begin(evaluator, *request.scene);
    std::optional<Picture::Limits> drawn;
    if (const std::optional<Picture> preview = renderer_.preview(evaluator, *request.scene, request.grid)) {
        deliverPicture(request, *preview);
    } else {
        drawn = drawExactly(evaluator, request);
    }
    submit(Worker::Slot::details, request, [this, request, drawn](Evaluator& later) {
        computeDetails(later, request, drawn ? *drawn : drawExactly(later, request));
    });
}

Picture::Limits LiveView::drawExactly(Evaluator& evaluator, const Request& request) {
    const Picture picture = renderer_.picture(evaluator, *request.scene, request.grid, request.pixelRatio);
    deliverPicture(request, picture);
    deliverReports(evaluator, request);
    return picture.limits;
}

void LiveView::deliverPicture(const Request& request, const Picture& picture) {
    deliver(request, [this, picture, scene = request.scene] {
        results_.picture = picture;
        results_.drawnScene = scene;
        results_.problem.clear();
        results_.isAbandoned = false;
        if (pointed_ && !picture.isPreview) point(pointed_);
        emit changed(Aspect::picture);
    });
}

void LiveView::computeDetails(Evaluator& evaluator, const Request& request, const Picture::Limits& drawn) {
    const Scene& scene = *request.scene;
    deliver(request, [this, histograms = renderer_.histograms(evaluator, scene),
                      extent = renderer_.levelsExtent(evaluator, scene)] {
        if (histograms == results_.histograms && extent == results_.levelsExtent) return;
        results_.histograms = histograms;
        results_.levelsExtent = extent;
        emit changed(Aspect::histograms);
    });
    if (renderer_.settleContrast(evaluator, scene, drawn)) drawExactly(evaluator, request);
    deliver(request, [this, table = renderer_.table(evaluator, scene)] {
        if (std::exchange(results_.table, table) != table) emit changed(Aspect::table);
    });
    deliverReports(evaluator, request);
}

void LiveView::deliverReports(const Evaluator& evaluator, const Request& request) {
    std::map<Hash, StepReport> reports;
    for (const NodePtr& node : request.scene->steps) {
        if (!node) continue;
        if (std::optional<StepReport> report = evaluator.report(node))
            reports.emplace(node->key, std::move(*report));
    }
    deliver(request, [this, reports] {
        const auto isSame = [](const auto& a, const auto& b) {
            return a.first == b.first && a.second.seconds == b.second.seconds;
        };
        if (std::ranges::equal(std::exchange(results_.reports, reports), reports, isSame)) return;
        emit changed(Aspect::reports);
    });
}

void LiveView::deliver(const Request& request, std::function<void()> apply) {
    tasks_.post([this, showing = request.showing, apply = std::move(apply)] {
        if (showing == showing_) apply();
    });
}

}  // namespace reticle
